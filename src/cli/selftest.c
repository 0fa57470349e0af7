#include "cli/preview.h"

#include "cli/scoring.h"
#include "view/decision.h"
#include "view/format.h"

static const struct sample {
    enum bucket expected;
    const char *text;
    const char *previous_reply;
} samples[] = {
    {BUCKET_TINY, "thanks, that's all for today", NULL},
    {BUCKET_TINY, "commit this and push", NULL},
    {BUCKET_BULK, "rename getUser to fetchUser in every file of the repo", NULL},
    {BUCKET_BULK, "convert all 60 YAML fixtures under tests/ to JSON", NULL},
    {BUCKET_STANDARD, "add a --limit option to the export command, with tests", NULL},
    {BUCKET_STANDARD, "explain how the session middleware refreshes tokens", NULL},
    {BUCKET_HARD, "workers deadlock about once a day and we have no idea why", NULL},
    {BUCKET_HARD, "design a zero-downtime migration from MySQL to Postgres", NULL},
    {BUCKET_TINY, "yes", "The tests pass. Shall I commit the change?"},
    {BUCKET_HARD, "yes, do it",
     "I propose replacing the auth layer in five phases: a new token service, a schema migration, dual "
     "writes, "
     "moving all twelve services over, and retiring the old sessions. Shall I carry out the plan?"},
};

static void add_result(struct view *table, const struct sample *sample,
                       const struct decision_entry *decision) {
    struct arena *arena = table->arena;
    const struct verdict *verdict = &decision->verdict;
    struct view *row = view_row(table);
    struct view *prompt = view_text(row, "text", "prompt", sample->text);
    if (sample->previous_reply)
        prompt->text = arena_printf(arena, "%s (after a %s offer)", sample->text,
                                    sample->expected == BUCKET_HARD ? "large" : "small");
    view_text(row, "expected", "expected", bucket_name(sample->expected));
    view_text(row, "bucket", "judged", bucket_name(verdict->bucket))->tone =
        verdict->bucket == sample->expected ? TONE_GOOD : TONE_WARNING;
    view_number(row, "confidence", "confidence", verdict->confidence,
                arena_printf(arena, "%.2f", verdict->confidence));
    view_datum(row, "tier", tier_names[verdict->tier]);
    view_text(row, "model", "goes to", decision->plan.model.id)->text = decision_destination(arena, decision);
    view_number(row, "delay_ms", "delay", (double)decision->delay_us / 1000,
                format_delay(arena, decision->delay_us));
}

static int run(struct call *call) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    if (call_option(call, "--cases"))
        return score_judges(call, &settings, call_option(call, "--cases"), call_option(call, "--judge"));
    if (call_option(call, "--judge"))
        return fail(&call->err, "--judge goes with --cases FILE");
    struct view *table = view_table(call->report, "cases", NULL);
    struct decision_entry decision;
    int64_t right = 0;
    bool unsafe = false;
    for (size_t i = 0; i < COUNT(samples); i++) {
        const struct sample *sample = &samples[i];
        struct preview preview = {
            {str_from(sample->text), .previous_reply = str_from(sample->previous_reply)}, .route = "main"};
        if (preview_decision(call, &settings, &preview, &decision) < 0)
            return COMMAND_FAILED;
        add_result(table, sample, &decision);
        right += decision.verdict.bucket == sample->expected;
        unsafe |= sample->expected == BUCKET_HARD && decision.verdict.tier == TIER_LIGHT;
    }
    view_count(call->report, "right", NULL, right)->text =
        arena_printf(call->arena, "%d of %zu as expected.", (int)right, COUNT(samples));
    if (unsafe)
        view_line(call->report, TONE_BAD,
                  "Hard work was sent to the light tier. Do not route with this judge.");
    preview_footnote(call, &settings, &decision);
    return unsafe ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--cases", "FILE", "Score judges on JSON lines of text, previous_reply and bucket"},
    {"--judge", "A,B", "Which judges (default: built-in, and the one in use); in /route, also host"},
    {0},
};

const struct command command_selftest = {
    "selftest", NULL,     "Judge ten sample prompts, or score judges on your own",
    run,        ANYWHERE, .options = options,
};
