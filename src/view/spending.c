#include "view/spending.h"

#include "base/clock.h"
#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

static double dearest_usd(const struct group *groups, size_t count) {
    double most = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, groups[i].tally.sum.usd);
    return most;
}

/* `most` is 0 for a row without a bar. */
static void add_amounts(struct view *row, const struct tally *tally, double most, bool kinds_shown) {
    cells_token_kinds(row, &tally->sum, kinds_shown);
    spare(cell_tokens(row, "totalTokens", "tokens", sum_tokens(&tally->sum)), SPARE_LAST);
    cell_cost(row, "totalCost", &tally->sum);
    view_bar(row, tally->sum.usd, most);
    cell_models(row, "modelsUsed", tally);
}

/* On screen the models' rows go under their parent; in CSV they take its place. They copy its cells that
 * come before the amounts, of which the first on screen gives way to the model. */
static void add_model_rows(struct view *table, struct view *parent, const struct view *last_name,
                           const struct tally *tally, double most, bool kinds_shown) {
    parent->hidden |= IN_CSV;
    for (const struct model_sum *each = tally_models(table->arena, tally, DEAREST_FIRST); each;
         each = each->next) {
        struct view *row = screen_row(table, TONE_DIM);
        row->hidden = IN_JSON;
        const char *label = arena_printf(table->arena, "  %s", format_model(table->arena, each->model));
        for (const struct view *name = parent->first; name != last_name->next; name = name->next) {
            struct view *cell = spare(view_json(row, name->key, NULL, name->json, name->text ? label : NULL),
                                      name->expendable);
            cell->fit = FIT_CUT;
            label = name->text ? "" : label;
        }
        add_amounts(row, &(struct tally){each->sum, &(struct model_sum){each->model, .sum = each->sum}}, most,
                    kinds_shown);
    }
}

/* Finishes a row that has its names. */
static void finish_row(struct view *table, const struct tally *tally, double most, bool kinds_shown,
                       const struct cost_style *style) {
    struct view *row = table->last;
    const struct view *last_name = row->last;
    add_amounts(row, tally, most, kinds_shown);
    cells_breakdowns(row, tally);
    if (style->breakdown)
        add_model_rows(table, row, last_name, tally, most, kinds_shown);
}

static const struct {
    const char *table;
    const char *key;
    size_t name_length;
} period_names[] = {
    [PERIOD_DAY] = {"daily", "date", ISO_DAY},
    [PERIOD_WEEK] = {"weekly", "week", ISO_DAY},
    [PERIOD_MONTH] = {"monthly", "month", ISO_MONTH},
};

static void add_periods(struct view *table, const struct group *groups, size_t count,
                        enum period_length length, const struct cost_style *style) {
    const char *key = period_names[length].key;
    double most = dearest_usd(groups, count);
    struct tally total = {0};
    for (size_t i = 0; i < count; i++) {
        const struct group *group = &groups[style->newest_first ? count - 1 - i : i];
        struct view *row = view_row(table);
        if (group->project || style->project)
            view_datum(row, "project", or_else(group->project, style->project));
        view_text(row, key, key,
                  time_name(row->arena, group->key * DAY_MS, period_names[length].name_length));
        finish_row(table, &group->tally, most, true, style);
        tally_merge(table->arena, &total, &group->tally);
    }
    if (count) {
        view_text(screen_row(table, TONE_STRONG), NULL, NULL, "total");
        add_amounts(table->last, &total, 0, true);
    }
}

void periods_view(struct view *parent, const struct spending *spending, enum period_length length,
                  bool by_project, const struct cost_style *style) {
    if (by_project && spending->count) {
        struct view *projects = view_group(parent, "projects", NULL);
        for (size_t from = 0, to = 0; from < spending->count; from = to) {
            const char *project = spending->groups[from].project;
            while (to < spending->count && spending->groups[to].project == project)
                to++;
            add_periods(view_table(projects, project, project), spending->groups + from, to - from, length,
                        style);
        }
        cell_partial_usd(projects, NULL, "all projects", spending->total.sum.usd,
                         spending->total.sum.requests, spending->total.sum.unpriced);
    } else {
        add_periods(view_table(parent, period_names[length].table, NULL), spending->groups, spending->count,
                    length, style);
    }
    totals_view(parent, &spending->total);
}

static void add_session_sum(struct view *table, enum tone tone, const char *name, const struct tally *tally) {
    struct view *row = screen_row(table, tone);
    view_text(row, NULL, NULL, name);
    cell_words(row, NULL, "", NULL);
    spare(cell_words(row, NULL, "", NULL), SPARE_LATE);
    add_amounts(row, tally, 0, false);
}

void sessions_view(struct view *parent, const struct spending *spending, const struct cost_style *style) {
    /* Some hosts' ids start with their time, so it takes more than the usual eight to tell them apart. */
    enum { SHORT_ID = 13 };
    struct arena *arena = parent->arena;
    struct view *table = view_table(parent, "sessions", NULL);
    struct tally others = {0};
    for (size_t i = 0; i < spending->count; i++) {
        const struct group *group = &spending->groups[i];
        const struct billed_session *session = group->session;
        struct view *row = view_row(table);
        view_text(row, "sessionId", "session", session->id)->text =
            or_else(arena_copy(arena, str_head(str_from(session->id), SHORT_ID)), "-");
        cell_words(row, "projectPath", "project", session->project)->text =
            project_label(session->project, session->folder);
        cell_time(row, "firstActivity", NULL, style->calendar, group->tally.sum.first_at);
        spare(cell_time(row, "lastActivity", "last active", style->calendar, group->tally.sum.last_at),
              SPARE_LATE);
        finish_row(table, &group->tally, spending->groups[0].tally.sum.usd, false, style);
        if (i < style->limit)
            continue;
        tally_merge(arena, &others, &group->tally);
        for (; row; row = row->next)
            row->hidden |= ON_SCREEN;
    }
    if (others.sum.requests)
        add_session_sum(table, TONE_DIM, arena_printf(arena, "%zu more", spending->count - style->limit),
                        &others);
    if (spending->count)
        add_session_sum(table, TONE_STRONG, "total", &spending->total);
    totals_view(parent, &spending->total);
}

void requests_view(struct view *parent, const struct spending *spending, const struct cost_style *style) {
    struct view *table = view_table(parent, "entries", NULL);
    double most = dearest_usd(spending->groups, spending->count);
    for (size_t i = 0; i < spending->count; i++) {
        const struct group *group = &spending->groups[style->newest_first ? spending->count - 1 - i : i];
        const char *model = group->tally.models->model;
        struct view *row = view_row(table);
        cell_time(row, "timestamp", "time", style->calendar, group->key);
        cell_words(row, "model", "model", model)->text = format_model(row->arena, model);
        cells_token_kinds(row, &group->tally.sum, true);
        cell_cost(row, "costUSD", &group->tally.sum);
        view_bar(row, group->tally.sum.usd, most);
    }
    const struct sum *sum = &spending->total.sum;
    view_text(parent, "sessionId", "session", spending->groups[0].session->id)->fit = FIT_WRAP;
    cell_tokens(parent, "totalTokens", "tokens", sum_tokens(sum));
    cell_partial_usd(parent, "totalCost", "cost", sum->usd, sum->requests, sum->unpriced);
}
