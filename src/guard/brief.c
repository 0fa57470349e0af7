#include "guard/brief.h"

const struct brief_part_text brief_parts[BRIEF_PART_COUNT] = {
    [BRIEF_PATHS] = {"paths", "the files or folders to work in"},
    [BRIEF_ACCEPTANCE] = {"acceptance", "acceptance criteria: what the finished result must do or be"},
    [BRIEF_VERIFICATION] = {"verification", "how to verify it: a command, tests or a manual check to run"},
    [BRIEF_COMMIT_POLICY] = {"commit_policy", "a commit policy: whether to commit, and how"},
};

/* The host gives these agents no tool that edits. */
static const char *const reading_agents[] = {"Explore", "explore", "Plan", "claude-code-guide"};

unsigned brief_missing(struct arena *arena, const struct brief *brief, struct judge *judge) {
    if (str_index(str_from(brief->agent_type), reading_agents, COUNT(reading_agents)) >= 0 ||
        !str_trim(brief->prompt).len)
        return 0;
    struct error err;
    const struct brief_reading *reading =
        judge_read_brief(judge, brief_text(arena, brief->description, brief->prompt), &err);
    if (!reading || !reading->work.readable || !reading->whole || !reading->changes_files)
        return 0;
    return (unsigned)!reading->has_paths << BRIEF_PATHS |
           (unsigned)!reading->has_acceptance << BRIEF_ACCEPTANCE |
           (unsigned)!reading->has_verification << BRIEF_VERIFICATION |
           (unsigned)!reading->has_commit_policy << BRIEF_COMMIT_POLICY;
}

bool brief_of_call(struct arena *arena, const struct tool_form *forms, const struct tool_call *call,
                   struct brief *brief) {
    const struct tool_form *form = tool_form_of(forms, str_from(call->name), call->input);
    if (form->kind != TOOL_AGENT)
        return false;
    *brief = (struct brief){json_text(arena, tool_member(call->input, form->old)),
                            json_text(arena, tool_member(call->input, form->text)),
                            json_string(arena, tool_member(call->input, form->subject))};
    /* A fork, or an agent that is resumed, has more than its brief. */
    return brief->prompt.len && !same_text(brief->agent_type, "fork") &&
           !json_text(arena, tool_member(call->input, form->all)).len;
}
