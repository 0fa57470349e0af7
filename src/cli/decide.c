#include "cli/command.h"

#include "base/file.h"
#include "cli/cases.h"
#include "view/decision.h"

#include <math.h>
#include <unistd.h>

static const struct question *question_named(struct call *call, const char *name) {
    const char *names[CASE_QUESTION_COUNT];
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

static int decide(struct call *call, const struct judge_settings *judge, const struct question *question,
                  struct case_reader *reader, const struct prompt_case *input) {
    struct arena *arena = &reader->arena;
    struct finding finding;
    struct panel panel = call_panel(call, arena, judge);
    struct inquiry inquiry = {input->subject, &question, 1, &finding};
    struct ruling ruling =
        input->never_judged ? panel_ask(&panel, JUDGE_BUILT_IN, &inquiry) : panel_ask_named(&panel, &inquiry);
    if (ruling.result != PANEL_ANSWERED && !judge->service)
        return fail(&call->err, "%s", ruling.why.message);
    finding.trusted &= !input->never_judged;

    struct view *output = view_root(arena);
    if (question == &question_bucket) {
        struct verdict verdict = ruling_verdict(&ruling, &finding);
        verdict_view(output, &verdict);
    } else {
        add_finding(output, question, &finding);
    }
    if (ruling.result != PANEL_ANSWERED)
        view_datum(output, "error", ruling.why.message);
    struct buf text = {0};
    view_draw_json(&text, output);
    int status =
        file_write_fd(STDOUT_FILENO, buf_str(&text)) == 0 ? 0 : fail_errno(&call->err, "write", "the output");
    buf_free(&text);
    journal_write(panel.journal, call->core);
    return status;
}

static int run(struct call *call) {
    const struct question *question = question_named(call, call->words[0]);
    struct settings settings;
    if (!question || call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    struct judge_settings judge = call_judge(call, &settings);
    struct case_reader reader = case_reader_of(STDIN_FILENO, "standard input");
    struct prompt_case input;
    int status = 0;
    while (status >= 0 && (status = case_next(&reader, &input, &call->err)) > 0)
        status = decide(call, &judge, question, &reader, &input);
    case_reader_free(&reader);
    return status;
}

const struct command command_decide = {
    "decide",
    "QUESTION",
    "Answer a question, such as bucket, for each JSON line of standard input",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .streams = true,
};
