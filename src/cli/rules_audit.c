#include "cli/rules.h"

#include "base/clock.h"
#include "base/path.h"
#include "history/calls.h"
#include "view/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_EXAMPLES = 3, EXCERPT_CHARACTERS = 400, MOST_DAYS = 36500 };

/** What one rule would have stopped. */
struct tally {
    const char *citation;
    const char *words;
    bool blocks;
    int64_t count;
    const char *examples[SHOWN_EXAMPLES];
};

struct audit {
    struct rulebook *book;
    struct json muted;
    struct arena scratch;
    struct view *breaches;
    struct buf tallies;
    int64_t edits;
    int64_t commands;
    int64_t blocked;
};

static struct tally *tally_of(struct audit *audit, const struct violation *violation) {
    size_t count = BUF_COUNT(&audit->tallies, struct tally);
    for (size_t i = 0; i < count; i++)
        if (BUF_ITEMS(&audit->tallies, struct tally)[i].words == violation->words)
            return &BUF_ITEMS(&audit->tallies, struct tally)[i];
    BUF_PUSH(&audit->tallies, struct tally, violation_citation(audit->breaches->arena, violation),
             violation->words, .blocks = violation->blocks);
    return &BUF_ITEMS(&audit->tallies, struct tally)[count];
}

/** The command, or the line at fault where that is known. */
static struct str excerpt_of(const struct change *change, const struct breach *breach) {
    struct str text = change->after;
    if (change->kind != CHANGE_COMMAND && breach->line) {
        struct str rest = text;
        for (int64_t line = 0; line < breach->line && rest.len; line++)
            text = str_cut(&rest, '\n');
    }
    return str_head(str_trim(text), EXCERPT_CHARACTERS);
}

static void note_violation(struct audit *audit, const struct past_call *past, const struct change *change,
                           const struct violation *violation) {
    struct arena *arena = audit->breaches->arena;
    const char *path = violation->breach.path;
    struct str time = json_text(arena, past->time);
    struct view *row = view_row(audit->breaches);
    view_datum(row, "time", arena_copy(arena, time));
    view_datum(row, "tool", json_string(arena, past->tool));
    view_datum(row, "path", path ? arena_copy(arena, str_from(rulebook_shorten(audit->book, path))) : NULL);
    view_datum(row, "excerpt", arena_copy(arena, excerpt_of(change, &violation->breach)));
    rules_add_violation(row, violation);

    struct str day = str_cut(&time, 'T');
    struct tally *tally = tally_of(audit, violation);
    tally->examples[tally->count++ % SHOWN_EXAMPLES] =
        arena_printf(arena, "%.*s  %s", STR_ARG(day), violation_deed(arena, audit->book, violation));
}

static void audit_call(void *context, const struct past_call *past) {
    struct audit *audit = context;
    struct change change;
    arena_reset(&audit->scratch);
    if (past->failed || !past_change(&audit->scratch, past, audit->book->repository, &change) ||
        !path_within(audit->book->repository, change.path))
        return;
    ++*(change.kind == CHANGE_COMMAND ? &audit->commands : &audit->edits);
    bool blocked = false;
    for (const struct violation *violation =
             check_change(&audit->scratch, audit->book, audit->muted, &change);
         violation; violation = violation->next) {
        note_violation(audit, past, &change, violation);
        blocked |= violation->blocks;
    }
    audit->blocked += blocked;
}

static int most_first(const void *left, const void *right) {
    const struct tally *a = left;
    const struct tally *b = right;
    return a->count != b->count ? COMPARE(b->count, a->count) : strcmp(a->citation, b->citation);
}

static void report_rules(struct call *call, struct buf *tallies) {
    struct view *table = view_table(call->report, "rules", NULL);
    table->hidden = ON_SCREEN;
    size_t count = BUF_COUNT(tallies, struct tally);
    if (count)
        qsort(tallies->ptr, count, sizeof(struct tally), most_first);
    for (size_t i = 0; i < count; i++) {
        const struct tally *tally = &BUF_ITEMS(tallies, struct tally)[i];
        struct view *row = view_row(table);
        view_datum(row, "rule", tally->citation);
        view_datum(row, "text", tally->words);
        view_count(row, "count", NULL, tally->count);

        struct view *screen = view_group(
            call->report, NULL,
            arena_printf(call->arena, "%s: %s", tally->citation,
                         format_count(call->arena, tally->count, tally->blocks ? "block" : "warning")));
        view_paragraph(screen, TONE_PLAIN, tally->words);
        for (int64_t n = tally->count - 1; n >= 0 && n >= tally->count - SHOWN_EXAMPLES; n--)
            view_line(screen, TONE_DIM, "  %s", tally->examples[n % SHOWN_EXAMPLES]);
    }
}

static void report_totals(struct call *call, const struct audit *audit) {
    struct arena *arena = call->arena;
    int64_t checked = audit->edits + audit->commands;
    struct view *summary = view_group(call->report, NULL, NULL);
    view_count(summary, "checked", NULL, checked)->text = NULL;
    view_count(summary, "edits", NULL, audit->edits)->text = NULL;
    view_count(summary, "commands", NULL, audit->commands)->text = NULL;
    view_count(summary, "blocked", NULL, audit->blocked)->text =
        checked ? arena_printf(arena, "Of %s and %s, today's rules would block %" PRId64 " (%.1f%%).",
                               format_count(arena, audit->edits, "accepted edit"),
                               format_count(arena, audit->commands, "command"), audit->blocked,
                               100.0 * (double)audit->blocked / (double)checked)
                : "Claude Code's transcripts have no edit or command to check for this repository.";
    if (audit->blocked)
        view_line(summary, TONE_DIM, "If a rule is misread, `%s rules mute FILE:LINE`.", call_prefix(call));
    if (audit->book->fault)
        view_text(summary, "fault", NULL, audit->book->fault)->tone = TONE_BAD;
}

int rules_audit(struct call *call, const struct settings *settings, struct rulebook *book) {
    const char *given = call_option(call, "--days");
    char *end = NULL;
    long days = given ? strtol(given, &end, 10) : 0;
    if (given && (*end || days < 1 || days > MOST_DAYS))
        return fail(&call->err, "--days takes a whole number from 1 to %d, not \"%.60s\"", MOST_DAYS, given);
    if (call->word_count > 1)
        return fail(&call->err, "audit takes only --days N, not \"%.60s\"", call->words[1]);

    struct audit audit = {book, settings->guards.muted,
                          .breaches = view_table(call->report, "breaches", NULL)};
    audit.breaches->hidden = ON_SCREEN;
    calls_in_project(call->arena, book->paths->home, book->repository,
                     days ? clock_now_ms() - days * DAY_MS : 0, audit_call, &audit);
    report_rules(call, &audit.tallies);
    report_totals(call, &audit);
    buf_free(&audit.tallies);
    arena_free(&audit.scratch);
    return book->fault ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}
