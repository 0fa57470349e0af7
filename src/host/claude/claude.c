#include "host/claude/claude.h"

#include "base/process.h"
#include "history/work.h"
#include "launch/mark.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *claude_folder(struct arena *arena, const struct paths *paths) {
    return or_else(getenv("CLAUDE_CONFIG_DIR"), arena_printf(arena, "%s/.claude", paths->home));
}

static struct catalogue catalogue(const char *version_text) {
    static const struct {
        const char *alias;
        const char *variable;
        const char *id;
        const char *older_id; /* what the alias meant while steps could not take it */
    } families[MAX_ALIASES] = {
        {"haiku", "ANTHROPIC_DEFAULT_HAIKU_MODEL", "claude-haiku-5-5", "claude-haiku-5-5"},
        {"sonnet", "ANTHROPIC_DEFAULT_SONNET_MODEL", "claude-sonnet-5-6", "claude-sonnet-5-5"},
        {"opus", "ANTHROPIC_DEFAULT_OPUS_MODEL", "claude-opus-5-6", "claude-opus-5-5"},
        {"fable", "ANTHROPIC_DEFAULT_FABLE_MODEL", "claude-fable-5-2", "claude-fable-5-1"},
    };
    long version = host_version_number(version_text);
    bool needs_ids = version && version < CLAUDE_STEPS_TAKE_ALIASES;
    struct catalogue catalogue = {
        .host = claude_host.name,
        .agent_tool = claude_host.agent_tool,
        .tier_models = {[TIER_LIGHT] = "haiku", [TIER_STANDARD] = "sonnet", [TIER_HEAVY] = "opus"},
    };
    for (size_t i = 0; i < MAX_ALIASES; i++) {
        const char *id = needs_ids ? families[i].older_id : families[i].id;
        if (needs_ids && version < CLAUDE_HAS_HAIKU_5 && same_text(families[i].alias, "haiku"))
            id = "claude-haiku-4-5-20251001";
        id = or_else(getenv(families[i].variable), id);
        catalogue.aliases[i] = (struct model){needs_ids ? id : families[i].alias, id, families[i].alias};
    }
    return catalogue;
}

static struct str arguments_of(struct arena *arena, const struct event *event) {
    /* A shell may stand between Claude Code and a hook, but not between it and the adapter's child. */
    const char *named = event->from_hook ? getenv("CLAUDE_PID") : NULL;
    return process_arguments(arena, named ? (pid_t)strtol(named, NULL, 10) : getppid());
}

static const char *flag_among(struct arena *arena, struct str rest, const char *flag) {
    const char *value = NULL;
    while (rest.len) {
        struct str argument = str_cut(&rest, '\0');
        if (str_is(argument, "--"))
            break;
        if (str_is(argument, flag))
            value = arena_copy(arena, str_cut(&rest, '\0'));
        else if (str_is(str_cut(&argument, '='), flag))
            value = arena_copy(arena, argument);
    }
    return value;
}

const char *claude_flag(struct arena *arena, const struct event *event, const char *flag) {
    return flag_among(arena, arguments_of(arena, event), flag);
}

static struct launch launch(struct arena *arena, const struct event *event) {
    struct str arguments = arguments_of(arena, event);
    struct start_mark mark = start_mark_read(arena, arguments);
    const char *model = flag_among(arena, arguments, "--model");
    const char *effort = or_else(mark.chose_effort ? NULL : flag_among(arena, arguments, "--effort"),
                                 getenv("CLAUDE_CODE_EFFORT_LEVEL"));
    enum started unless_chosen = mark.is_ours && !model ? STARTED_ON_OWN_MODEL : NOT_STARTED;
    return (struct launch){
        .model = or_else(model, getenv("ANTHROPIC_MODEL")),
        .is_nested = !mark.is_ours && getenv(START_VARIABLE),
        .started = mark.chose_model ? STARTED_ON_CHOSEN_MODEL : unless_chosen,
        .effort_set = is_set(effort) && !same_text(effort, "auto") && !same_text(effort, "unset"),
    };
}

static bool continues_on_any_model(const char *version) {
    return !is_set(version) || host_version_number(version) >= CLAUDE_CONTINUES_ON_ANY_MODEL;
}

static bool keeps_held_prompt(const char *version) {
    return host_version_number(version) >= CLAUDE_KEEPS_HELD_PROMPTS;
}

static const char tool_finder[] = "ToolSearch";

/* A run with a schema for its answer cannot end without StructuredOutput. */
static bool can_defer(const char *tool) {
    return !same_text(tool, tool_finder) && !same_text(tool, "StructuredOutput");
}

const struct host claude_host = {
    .name = "claude",
    .title = "Claude Code",
    .history = &claude_history,
    .extensions = &claude_extensions,
    .catalogue = catalogue,
    .read_prompt = claude_read_prompt,
    .keeps_held_prompt = keeps_held_prompt,
    .launch = launch,
    .agent_definition = claude_agent_definition,
    .agent_note = claude_agent_note,
    .tools = claude_tools,
    .agent_tool = "Agent",
    .work_is_unverified = history_work_is_unverified,
    .read_deed = claude_read_deed,
    .project_of = claude_project_of,
    .add_instructions = claude_add_instructions,
    .find_skills = claude_find_skills,
    .read_listing = claude_read_listing,
    .write_listing = claude_write_listing,
    .tool_finder = tool_finder,
    .places_tools_once = true,
    .can_defer = can_defer,
    .read_hook = claude_read_hook,
    .write_hook = claude_write_hook,
    .read_gauge = claude_read_gauge,
    .read_facts = claude_read_facts,
    .read_breakdown = claude_read_breakdown,
    .latest_transcript = claude_latest_transcript,
    .originals_folder = claude_originals_folder,
    .erase_originals = claude_erase_originals,
    .continues_on_any_model = continues_on_any_model,
    .folder = claude_folder,
    .check_settings = claude_check_settings,
    .plan_adapter = claude_plan_adapter,
    .diagnose = claude_diagnose,
};
