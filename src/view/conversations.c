#include "view/figures.h"

#include "view/causes.h"
#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

void conversations_view(struct view *parent, const struct spending *conversations,
                        const struct cost_style *style) {
    struct view *table = view_table(parent, "conversations", NULL);
    for (size_t i = 0; i < conversations->count && i < style->limit; i++) {
        const struct billed_session *session = conversations->groups[i].session;
        const struct sum *sum = &conversations->groups[i].tally.sum;
        struct view *row = view_row(table);
        spare(view_text(row, "host", "host", session->host), SPARE_EARLY);
        cell_words(row, "id", "id", session->id);
        cell_words(row, "repository", "repository", project_label(session->project, session->folder));
        spare(cell_instant(row, "first_at", "first", style->calendar, sum->first_at), SPARE_FIRST);
        spare(cell_instant(row, "last_at", "last", style->calendar, sum->last_at), SPARE_LAST);
        cell_cost(row, "usd", sum);
        spare(view_count(row, "requests", "requests", sum->requests), SPARE_LATE);
    }
    view_count(parent, "total", NULL, (int64_t)conversations->count);
    if (conversations->count > style->limit)
        view_line(parent, TONE_DIM, "%zu more; --limit all lists them.", conversations->count - style->limit);
}

static void add_points(struct view *parent, const struct timeline *timeline, struct calendar *calendar) {
    enum { POINTS_ON_SCREEN = 20 };
    size_t count = timeline->point_count;
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, (double)timeline->points[i].context_tokens);
    size_t stride = (count + POINTS_ON_SCREEN - 1) / POINTS_ON_SCREEN;
    struct view *table = view_table(parent, "points", NULL);
    struct sum before = {0};
    for (size_t i = 0; i < count; i++) {
        const struct timeline_point *point = &timeline->points[i];
        const struct sum *total = &point->total;
        struct sum since = {total->requests - before.requests, total->unpriced - before.unpriced,
                            .usd = total->usd - before.usd};
        before = *total;
        struct view *row = view_row(table);
        row->hidden = (count - 1 - i) % stride ? ON_SCREEN : 0;
        cell_instant(row, "at", "time", calendar, point->at);
        cell_tokens(row, "context_tokens", "context", point->context_tokens);
        view_bar(row, (double)point->context_tokens, largest);
        cell_usd(row, "usd", NULL, sum_usd(&since));
        cell_cost(row, "total_usd", total)->label = "so far";
        spare(cell_words(row, "model", "model", point->model), SPARE_LAST)->text =
            format_model(parent->arena, point->model);
    }
}

static void cell_context(struct view *row, const char *key, const char *label, int64_t tokens) {
    spare(cell_decimal(row, key, label, tokens ? (double)tokens : NAN,
                       tokens ? format_tokens(row->arena, tokens) : ""),
          SPARE_EARLY);
}

static void add_marks(struct view *parent, const struct timeline *timeline, struct calendar *calendar) {
    static const char *const kinds[MARK_KINDS] = {"prompt", "compaction", "switch", "cold"};
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, "marks", "Switches, compactions and cold starts");
    for (size_t i = 0; i < timeline->mark_count; i++) {
        const struct timeline_mark *mark = &timeline->marks[i];
        struct view *row = view_row(table);
        row->hidden = mark->kind == MARK_PROMPT ? ON_SCREEN : 0;
        cell_instant(row, "at", "time", calendar, mark->at);
        view_text(row, "kind", "what", kinds[mark->kind]);
        view_datum(row, "from", mark->from);
        view_datum(row, "to", mark->to);
        cell_context(row, "tokens_before", "before", mark->tokens_before);
        cell_context(row, "tokens_after", "after", mark->tokens_after);
        cell_usd(row, "usd", "extra", mark->usd);
        struct view *cause =
            cell_words(row, "cause", "", mark->kind == MARK_COLD ? cause_names[mark->rebuilt] : mark->cause);
        if (mark->kind == MARK_SWITCH)
            cause->text = arena_printf(arena, "%s to %s", format_model(arena, mark->from),
                                       format_model(arena, mark->to));
    }
}

void timeline_view(struct view *parent, const struct timeline *timeline, const struct cost_style *style) {
    struct arena *arena = parent->arena;
    const struct billed_session *session = timeline->session;
    const struct sum *sum = &timeline->total.sum;
    const char *repository = project_label(session->project, session->folder);
    view_datum(parent, "host", session->host);
    view_datum(parent, "id", session->id);
    view_datum(parent, "repository", repository);
    cell_cost(parent, "usd", sum);
    view_count(parent, "requests", NULL, sum->requests);
    view_paragraph(parent, TONE_STRONG,
                   arena_printf(arena, "%s in %s (%s): %s for %s.", session->id, repository, session->host,
                                format_usd(arena, sum_usd(sum)),
                                format_count(arena, sum->requests, "request")));
    add_points(parent, timeline, style->calendar);
    add_marks(parent, timeline, style->calendar);
}
