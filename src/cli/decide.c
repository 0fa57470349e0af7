#include "cli/command.h"

#include "base/file.h"
#include "base/json_write.h"
#include "cli/cases.h"
#include "cli/roster_file.h"
#include "session/second_look.h"
#include "view/decision.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum special { SPECIAL_BRIEF, SPECIAL_SKILL, SPECIAL_TOOLS, SPECIAL_COUNT };
static const char *const special_names[SPECIAL_COUNT] = {"brief", "skill", "tools"};

static const struct question *question_named(struct call *call, const char *name) {
    const char *names[CASE_QUESTION_COUNT + SPECIAL_COUNT];
    memcpy(names + CASE_QUESTION_COUNT, special_names, sizeof(special_names));
    for (size_t i = 0; i < CASE_QUESTION_COUNT; i++) {
        names[i] = case_questions[i]->name;
        if (same_text(name, names[i]))
            return case_questions[i];
    }
    struct buf choices = {0};
    buf_add_choices(&choices, names, COUNT(names));
    error_set(&call->err, "unknown question \"%.60s\"; use %s", name, buf_finish(&choices, call->arena));
    return NULL;
}

static void add_finding(struct view *output, const struct question *question, const struct finding *finding) {
    double score = finding->trusted ? round(finding_score(finding, question) * 1e6) / 1e6 : NAN;
    view_number(output, question->type == QUESTION_SCORE ? "score" : "probability", NULL, score, NULL);
}

static int print_line(struct call *call, const struct view *output) {
    struct buf text = {0};
    view_draw_json(&text, output);
    int status =
        file_write_fd(STDOUT_FILENO, buf_str(&text)) == 0 ? 1 : fail_errno(&call->err, "write", "the output");
    buf_free(&text);
    return status;
}

static int print_answer(struct call *call, struct panel *panel, const struct ruling *ruling,
                        struct view *output) {
    if (ruling->result != PANEL_ANSWERED && !panel->settings.service)
        return fail(&call->err, "%s", ruling->why.message);
    if (ruling->result != PANEL_ANSWERED)
        view_datum(output, "error", ruling->why.message);
    int status = print_line(call, output);
    journal_write(panel->journal, call->core);
    return status;
}

/* This and the other decide functions answer the next line. They return 1, 0 at the end, or -1. */
static int decide(struct call *call, const struct judge_settings *judge, const struct question *question,
                  struct case_reader *reader) {
    struct prompt_case input;
    int got = case_next(reader, &input, &call->err);
    if (got <= 0)
        return got;
    struct finding finding;
    struct panel panel = call_panel(call, &reader->arena, judge);
    struct inquiry inquiry = {input.subject, &question, 1, &finding};
    struct ruling ruling =
        input.never_judged ? panel_ask(&panel, JUDGE_BUILT_IN, &inquiry) : panel_ask_named(&panel, &inquiry);
    finding.trusted &= !input.never_judged;

    struct view *output = view_root(&reader->arena);
    if (question == &question_bucket) {
        struct verdict verdict = ruling_verdict(&ruling, &finding);
        verdict_view(output, &verdict);
    } else {
        add_finding(output, question, &finding);
    }
    return print_answer(call, &panel, &ruling, output);
}

static void add_missing(struct view *output, unsigned missing) {
    struct buf names = {0};
    json_open_array(&names, NULL);
    for (enum brief_part part = 0; part < BRIEF_PART_COUNT; part++)
        if (missing >> part & 1)
            json_put_string(&names, NULL, brief_parts[part].name);
    json_close_array(&names);
    view_json(output, "missing", NULL, buf_finish(&names, output->arena), NULL);
}

static int decide_brief(struct call *call, const struct judge_settings *judge, struct case_reader *reader) {
    struct arena *arena = &reader->arena;
    struct brief brief;
    int got = case_next_brief(reader, &brief, &call->err);
    if (got <= 0)
        return got;
    struct finding finding;
    struct panel panel = call_panel(call, arena, judge);
    struct subject subject = {brief_text(arena, brief.description, brief.prompt), .is_brief = true};
    struct inquiry inquiry = {subject, &verdict_questions[ASKS_BUCKET], 1, &finding};
    struct ruling ruling =
        brief.prompt.len ? panel_ask_named(&panel, &inquiry) : panel_ask(&panel, JUDGE_BUILT_IN, &inquiry);
    finding.trusted &= brief.prompt.len > 0;

    struct view *output = view_root(arena);
    view_datum(output, "tier", tier_names[ruling_verdict(&ruling, &finding).tier]);
    add_missing(output, brief_missing(arena, &brief, &call->core->judge));
    return print_answer(call, &panel, &ruling, output);
}

static int decide_skill(struct call *call, const struct judge_settings *judge,
                        const struct pick_thresholds *thresholds, const struct roster *roster,
                        struct case_reader *reader) {
    struct arena *arena = &reader->arena;
    struct prompt_case input;
    int got = case_next(reader, &input, &call->err);
    if (got <= 0)
        return got;
    struct panel panel = call_panel(call, arena, judge);
    bool is_left_alone = input.never_judged || is_slash_command(input.subject.text);
    struct skill_pick pick =
        pick_skill(arena, roster, is_left_alone ? STR("") : input.subject.text, thresholds);
    struct ruling ruling = {.result = PANEL_ANSWERED};
    if (pick.is_close && judge->service)
        ruling = second_look_at_skills(&panel, JUDGE_OUTSIDE, roster, &input.subject, &pick);
    if (ruling.result == PANEL_DECLINED)
        ruling.result = PANEL_ANSWERED;

    struct view *output = view_root(arena);
    view_datum(output, "skill",
               pick.skill == NO_SKILL ? NULL
                                      : arena_copy(arena, roster_entry(roster, (size_t)pick.skill)->name));
    return print_answer(call, &panel, &ruling, output);
}

static int decide_tools(struct call *call, size_t most, const struct pick_thresholds *thresholds,
                        const struct roster *roster, struct case_reader *reader) {
    struct arena *arena = &reader->arena;
    struct prompt_case input;
    int got = case_next(reader, &input, &call->err);
    if (got <= 0)
        return got;
    size_t *picked = ARENA_NEW(arena, size_t, most);
    size_t count = pick_tools(arena, roster, input.subject.text, most, thresholds, picked);

    struct buf names = {0};
    json_open_array(&names, NULL);
    for (size_t i = 0; i < count; i++)
        json_put_text(&names, NULL, roster_entry(roster, picked[i])->name);
    json_close_array(&names);
    struct view *output = view_root(arena);
    view_json(output, "tools", NULL, buf_finish(&names, arena), NULL);
    return print_line(call, output);
}

/** Leaves `*roster` alone for a question that takes none. */
static int open_roster(struct call *call, bool is_needed, const struct roster **roster) {
    const char *path = call_option(call, "--roster");
    if (!is_needed)
        return path ? fail(&call->err, "--roster is only for the questions skill and tools") : 0;
    if (!is_set(path))
        return fail(&call->err, "decide %s needs --roster FILE, with JSON lines of name and description",
                    call->words[0]);
    struct roster_file file;
    struct core *core = call->core;
    if (roster_file_read(call->arena, path, &file, &call->err) < 0 || !judge_model(&core->judge, &call->err))
        return -1;
    *roster = roster_open(call->arena, &core->paths, &core->judge, file.entries, file.count, 0);
    return 0;
}

static int run(struct call *call) {
    int special = str_index(str_from(call->words[0]), special_names, SPECIAL_COUNT);
    const struct question *question = special < 0 ? question_named(call, call->words[0]) : &question_bucket;
    const struct roster *roster = NULL;
    struct settings settings;
    if (!question || call_settings(call, &settings) < 0 ||
        open_roster(call, special == SPECIAL_SKILL || special == SPECIAL_TOOLS, &roster) < 0)
        return COMMAND_FAILED;
    struct judge_settings judge = call_judge(call, &settings);
    struct case_reader reader = case_reader_of(STDIN_FILENO, "standard input");
    int status = 1;
    while (status > 0) {
        if (special == SPECIAL_BRIEF)
            status = decide_brief(call, &judge, &reader);
        else if (special == SPECIAL_SKILL)
            status = decide_skill(call, &judge, &settings.picking.thresholds, roster, &reader);
        else if (special == SPECIAL_TOOLS)
            status = decide_tools(call, settings.most_tools, &settings.picking.thresholds, roster, &reader);
        else
            status = decide(call, &judge, question, &reader);
    }
    case_reader_free(&reader);
    return status;
}

static const struct command_option options[] = {
    {"--roster", "FILE", "For skill and tools: JSON lines of name and description"},
    {0},
};

const struct command command_decide = {
    "decide",
    "QUESTION",
    "Answer a question, such as bucket, for each JSON line of standard input",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .options = options,
    .streams = true,
};
