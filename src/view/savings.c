#include "view/savings.h"

#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

static const char *sentence(struct arena *arena, const struct savings *savings, double saved) {
    struct buf line = {0};
    if (savings->requests)
        buf_printf(&line, "Farebox %s an estimated %s", saved < 0 ? "cost you" : "saved",
                   format_usd(arena, fabs(saved)));
    if (savings->without_usd > 0)
        buf_printf(&line, " (%s)", format_percent(arena, fabs(saved) / savings->without_usd));
    if (savings->requests)
        buf_printf(&line, ": %s paid for %s that it saw, against about %s without it.",
                   format_usd(arena, savings->paid_usd), format_count(arena, savings->requests, "request"),
                   format_usd(arena, savings->without_usd));
    if (savings->unpriced_requests)
        buf_printf(&line, "%sThe estimate of savings leaves out %s.", line.len ? " " : "",
                   format_count(arena, savings->unpriced_requests, "unpriced request"));
    return buf_finish(&line, arena);
}

void savings_view(struct view *parent, const struct savings *savings) {
    if (!savings->acted)
        return;
    double saved = savings->without_usd - savings->paid_usd;
    struct view *group = view_group(parent, "savings", NULL);
    cell_usd(group, "saved", NULL, saved);
    cell_usd(group, "paid", NULL, savings->paid_usd);
    cell_usd(group, "without", NULL, savings->without_usd);
    cell_usd(group, "judges", NULL, savings->judges_usd);
    cell_usd(group, "hints", NULL, savings->hints_usd);
    cell_usd(group, "rereading", NULL, savings->rereading_usd);
    view_count(group, "requests", NULL, savings->requests);
    view_count(group, "unpriced", NULL, savings->unpriced_requests);
    view_count(group, "compactions", NULL, savings->compactions);
    view_paragraph(group, saved > 0 ? TONE_GOOD : TONE_WARNING, sentence(parent->arena, savings, saved));
}

void savings_by_lever_view(struct view *parent, const struct savings *savings) {
    static const char *const names[LEVER_COUNT] = {"model", "compaction", "effort", "overhead"};
    if (!savings->requests) {
        view_datum(parent, "savings", NULL);
        return;
    }
    double saved = savings->without_usd - savings->paid_usd;
    struct view *group = view_group(parent, "savings", "Savings");
    cell_usd(group, "usd", NULL, saved);
    cell_usd(group, "without_usd", NULL, savings->without_usd);
    cell_usd(group, "paid_usd", NULL, savings->paid_usd);
    view_paragraph(group, saved > 0 ? TONE_GOOD : TONE_WARNING, sentence(parent->arena, savings, saved));
    struct view *table = view_table(group, "levers", NULL);
    for (enum lever lever = 0; lever < LEVER_COUNT; lever++) {
        double usd = savings_by_lever(savings, lever);
        if (lever == LEVER_EFFORT && usd == 0)
            continue;
        struct view *row = view_row(table);
        view_text(row, "lever", "lever", names[lever]);
        cell_usd(row, "usd", "saved", usd);
    }
}
