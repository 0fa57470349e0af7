#include "cli/rules.h"

#include "guard/diff.h"
#include "view/format.h"

#include <inttypes.h>

static void add_breach(struct view *screen, struct view *table, const struct rulebook *book,
                       const struct change *change, const struct violation *violation) {
    struct arena *arena = table->arena;
    const struct breach *breach = &violation->breach;
    const char *path = arena_copy(arena, str_from(rulebook_shorten(book, change->path)));
    struct view *row = view_row(table);
    view_datum(row, "path", path);
    view_json(row, "line", NULL, breach->line ? arena_printf(arena, "%" PRId64, breach->line) : "null", NULL);
    rules_add_violation(row, violation);

    view_line(screen, violation->blocks ? TONE_BAD : TONE_WARNING, "%s%s: %s%s", path,
              breach->line ? arena_printf(arena, ":%" PRId64, breach->line) : "",
              violation->blocks ? "" : "warning: ", breach->what);
    view_line(screen, TONE_PLAIN, "  %s  %s", violation_citation(arena, violation), violation->words);
}

int rules_check(struct call *call, const struct settings *settings, struct rulebook *book) {
    bool staged = call_option(call, "--staged");
    const char *range = call->word_count > 1 ? call->words[1] : NULL;
    if (staged && range)
        return fail(&call->err, "give --staged or a range, not both");
    struct diff diff;
    if (diff_read(call->arena, call_folder(call), staged, range, &diff, &call->err) < 0)
        return COMMAND_FAILED;

    struct view *table = view_table(call->report, "breaches", NULL);
    table->hidden = ON_SCREEN;
    struct view *screen = view_group(call->report, NULL, NULL);
    struct arena scratch = {0};
    int64_t blocking = 0;
    int64_t warnings = 0;
    for (const struct change *change = diff.changes; change < diff.changes + diff.count; change++) {
        for (const struct violation *violation = check_change(&scratch, book, settings->guards.muted, change);
             violation; violation = violation->next) {
            add_breach(screen, table, book, change, violation);
            ++*(violation->blocks ? &blocking : &warnings);
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);

    view_count(call->report, "files", NULL, (int64_t)diff.count)->text = NULL;
    view_count(call->report, "warnings", NULL, warnings)->text = NULL;
    view_count(call->report, "blocking", NULL, blocking)->text =
        arena_printf(call->arena, "%s checked: %" PRId64 " blocking, %s.",
                     format_count(call->arena, (int64_t)diff.count, "changed file"), blocking,
                     format_count(call->arena, warnings, "warning"));
    if (book->fault)
        view_text(call->report, "fault", NULL, book->fault)->tone = TONE_BAD;
    return blocking || book->fault ? COMMAND_FOUND_PROBLEMS : COMMAND_DONE;
}

void rules_add_violation(struct view *row, const struct violation *violation) {
    struct arena *arena = row->arena;
    const char *instead = violation->breach.instead;
    view_datum(row, "what", arena_copy(arena, str_from(violation->breach.what)));
    view_datum(row, "rule", violation_citation(arena, violation));
    view_datum(row, "text", violation->words);
    view_datum(row, "instead", instead ? arena_copy(arena, str_from(instead)) : NULL);
    view_flag(row, "blocks", NULL, violation->blocks, NULL);
}
