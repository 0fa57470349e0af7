#include "view/causes.h"

#include "base/clock.h"
#include "view/cost_cells.h"
#include "view/format.h"
#include "view/savings.h"
#include "view/tips.h"

#include <math.h>

enum { ROWS = 7 };

static void add_amounts(struct view *row, const struct sum *sum) {
    view_count(row, "requests", NULL, sum->requests);
    view_count(row, "totalTokens", NULL, sum_tokens(sum));
    cell_cost(row, "totalCost", sum)->label = NULL;
}

static void add_spans(struct view *parent, const struct spending *days, int64_t today) {
    static const struct {
        const char *key;
        const char *label;
        int64_t days; /* 0 for all */
    } spans[] = {
        {"today", "Today", 1}, {"last7Days", "7 days", 7}, {"last30Days", "30 days", 30}, {"all", "All", 0}};
    struct view *table = view_table(parent, "spans", NULL);
    struct buf line = {0};
    table->hidden = ON_SCREEN;
    for (size_t i = 0; i < COUNT(spans); i++) {
        struct sum sum = {0};
        for (const struct group *day = days->groups; day < days->groups + days->count; day++) {
            if (!spans[i].days || (day->key <= today && day->key > today - spans[i].days))
                sum_add(&sum, &day->tally.sum);
        }
        struct view *row = view_row(table);
        view_datum(row, "span", spans[i].key);
        add_amounts(row, &sum);
        buf_printf(&line, "%s %s   ", spans[i].label, row->last->text);
    }
    const char *text = buf_finish(&line, parent->arena);
    if (days->count)
        view_paragraph(parent, TONE_STRONG, arena_copy(parent->arena, str_trim(str_from(text))));
}

/* Days and models stand side by side in one table of the screen, and apart in JSON. */
static void add_beside(struct view *row, const char *label, const char *name, const struct sum *sum,
                       double most) {
    cell_words(row, NULL, label, name);
    struct view *cost = cell_cost(row, NULL, sum);
    cost->label = NULL;
    cost->text = name ? cost->text : "";
    spare(view_bar(row, sum->usd, most), SPARE_LAST);
}

struct item {
    const char *name;
    struct sum sum;
};

static double list_days(struct view *parent, const struct spending *days, struct item *items) {
    struct view *table = view_table(parent, "days", NULL);
    table->hidden = ON_SCREEN;
    size_t count = days->count < ROWS ? days->count : ROWS;
    double most = 0;
    for (size_t i = 0; i < count; i++) {
        const struct group *day = &days->groups[days->count - count + i];
        items[i] = (struct item){time_name(parent->arena, day->key * DAY_MS, ISO_DAY), day->tally.sum};
        most = fmax(most, day->tally.sum.usd);
        view_datum(view_row(table), "date", items[i].name);
        add_amounts(table->last, &day->tally.sum);
    }
    return most;
}

static void list_models(struct view *parent, const struct tally *total, struct item *items) {
    struct view *table = view_table(parent, "models", NULL);
    table->hidden = ON_SCREEN;
    size_t count = 0;
    for (const struct model_sum *each = tally_models(parent->arena, total, DEAREST_FIRST); each;
         each = each->next) {
        view_datum(view_row(table), "modelName", each->model);
        add_amounts(table->last, &each->sum);
        struct item *item = &items[count < ROWS ? count : ROWS - 1];
        item->name = ++count <= ROWS ? format_model(parent->arena, each->model)
                                     : arena_printf(parent->arena, "(%zu more)", count - ROWS + 1);
        sum_add(&item->sum, &each->sum);
    }
}

static void add_days_and_models(struct view *parent, const struct spending *days) {
    struct item latest[ROWS] = {0};
    struct item models[ROWS] = {0};
    double dearest_day = list_days(parent, days, latest);
    list_models(parent, &days->total, models);
    struct view *table = view_table(parent, NULL, NULL);
    for (size_t i = 0; i < ROWS && (latest[i].name || models[i].name); i++) {
        struct view *row = view_row(table);
        add_beside(row, "latest days", latest[i].name, &latest[i].sum, dearest_day);
        add_beside(row, "all, by model", models[i].name, &models[i].sum, models[0].sum.usd);
    }
}

void overview_view(struct view *parent, const struct causes *causes, const struct savings *savings,
                   const struct cost_style *style) {
    add_spans(parent, &causes->days, calendar_day(style->calendar, style->now));
    add_days_and_models(parent, &causes->days);
    rebuild_totals_view(parent, causes);
    savings_view(parent, savings);
    tips_view(parent, &causes->tips, style->prefix);
    totals_view(parent, &causes->days.total);
    if (causes->days.count)
        view_paragraph(parent, TONE_DIM,
                       arena_printf(parent->arena,
                                    "More: %s cost daily, session, blocks, prompts, commands or rebuilds",
                                    style->prefix));
}
