#include "view/figures.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "view/causes.h"
#include "view/cost_cells.h"
#include "view/format.h"
#include "view/savings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_totals(struct view *parent, const struct figures *figures) {
    struct arena *arena = parent->arena;
    const struct sum *sum = &figures->days.total.sum;
    double hit_rate = sum_cache_hit_rate(sum);
    cell_cost(parent, "usd", sum);
    view_count(parent, "requests", NULL, sum->requests);
    view_count(parent, "unpriced", NULL, sum->unpriced);
    view_count(parent, "prompts", NULL, figures->prompts);
    cell_decimal(parent, "cache_hit_rate", NULL, hit_rate, NULL);
    if (sum->requests)
        view_paragraph(
            parent, TONE_STRONG,
            arena_printf(arena, "%s for %s and %s; %s of the input came from the cache.",
                         format_usd(arena, sum_usd(sum)), format_count(arena, figures->prompts, "prompt"),
                         format_count(arena, sum->requests, "request"), format_percent(arena, hit_rate)));
}

static void add_days(struct view *parent, const struct spending *days) {
    enum { DAYS_ON_SCREEN = 14 };
    struct arena *arena = parent->arena;
    size_t first_shown = days->count > DAYS_ON_SCREEN ? days->count - DAYS_ON_SCREEN : 0;
    double most = 0;
    for (size_t i = first_shown; i < days->count; i++)
        most = fmax(most, days->groups[i].tally.sum.usd);
    struct view *table = view_table(parent, "days", first_shown ? "The latest days" : "By day");
    for (size_t i = 0; i < days->count; i++) {
        const struct group *day = &days->groups[i];
        struct view *row = view_row(table);
        row->hidden = i < first_shown ? ON_SCREEN : 0;
        view_text(row, "date", "date", time_name(arena, day->key * DAY_MS, ISO_DAY));
        cell_cost(row, "usd", &day->tally.sum);
        view_bar(row, day->tally.sum.usd, most);
        struct view *models = view_table(row, "models", NULL);
        for (const struct model_sum *each = tally_models(arena, &day->tally, DEAREST_FIRST); each;
             each = each->next) {
            view_datum(view_row(models), "model", each->model);
            cell_usd(models->last, "usd", NULL, sum_usd(&each->sum));
        }
    }
}

static void add_models(struct view *parent, const struct tally *total) {
    struct view *table = view_table(parent, "models", "By model");
    const struct model_sum *dearest = tally_models(parent->arena, total, DEAREST_FIRST);
    for (const struct model_sum *each = dearest; each; each = each->next) {
        struct view *row = view_row(table);
        cell_words(row, "model", "model", each->model)->text = format_model(parent->arena, each->model);
        cell_cost(row, "usd", &each->sum);
        view_bar(row, each->sum.usd, dearest->sum.usd);
        view_count(row, "requests", "requests", each->sum.requests);
    }
}

static void add_rebuilds(struct view *parent, const struct rebuild_totals *totals) {
    struct view *table = view_table(parent, "rebuilds", "Cache rebuilds");
    for (enum rebuild_cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct rebuild_sum *sum = &totals->by_cause[cause];
        if (!sum->count)
            continue;
        struct view *row = view_row(table);
        view_text(row, "cause", "cause", cause_names[cause]);
        view_count(row, "count", "rebuilds", sum->count);
        cell_partial_usd(row, "usd", "extra", sum->extra_usd, sum->count, sum->unpriced);
    }
}

static void add_dearest(struct view *parent, const struct figures *figures, struct calendar *calendar) {
    struct view *table = view_table(parent, "dearest_prompts", "The dearest prompts");
    for (size_t i = 0; i < figures->dearest_count; i++) {
        const struct prompt_cost *prompt = &figures->dearest[i];
        const struct billed_session *session = prompt->session;
        struct view *row = view_row(table);
        spare(cell_instant(row, "at", "sent", calendar, prompt->at), SPARE_LAST);
        cell_cost(row, "usd", &prompt->tally.sum);
        spare(view_count(row, "requests", "requests", prompt->tally.sum.requests), SPARE_FIRST);
        view_datum(row, "host", session->host);
        view_datum(row, "session", session->id);
        spare(cell_words(row, "repository", "repository", project_label(session->project, session->folder)),
              SPARE_EARLY);
        cells_prompt(row, prompt, or_else(prompt->command, "(no text)"));
    }
}

static void add_commands(struct view *parent, const struct figures *figures) {
    struct view *table = view_table(parent, "commands", "Commands");
    for (size_t i = 0; i < figures->command_count; i++) {
        const struct command_cost *command = &figures->commands[i];
        if (!command->name)
            continue;
        struct view *row = view_row(table);
        cell_words(row, "name", "command", command->name);
        view_count(row, "runs", "runs", command->runs);
        cell_cost(row, "usd", &command->tally.sum);
        cell_usd(row, "average_usd", "average", command_average_usd(command));
    }
}

static int alphabetically(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Frees `names`. */
static void add_names(struct view *parent, const char *key, struct buf *names) {
    const char **each = BUF_ITEMS(names, const char *);
    size_t count = BUF_COUNT(names, const char *);
    if (count)
        qsort((void *)each, count, sizeof(*each), alphabetically);
    struct buf json = {0};
    json_open_array(&json, NULL);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !same_text(each[i], each[i - 1]))
            json_put_string(&json, NULL, each[i]);
    }
    json_close_array(&json);
    view_json(parent, key, NULL, buf_finish(&json, parent->arena), NULL);
    buf_free(names);
}

static void add_filters(struct view *parent, const struct figures *figures, const char *const *known_hosts) {
    struct buf hosts = {0};
    struct buf repositories = {0};
    for (size_t i = 0; i < figures->session_count; i++) {
        const struct billed_session *session = figures->sessions[i];
        BUF_PUSH(&repositories, const char *, project_label(session->project, session->folder));
        for (const char *const *host = known_hosts; *host; host++) {
            if (same_text(*host, session->host))
                BUF_PUSH(&hosts, const char *, *host);
        }
    }
    add_names(parent, "hosts", &hosts);
    add_names(parent, "repositories", &repositories);
}

void summary_view(struct view *parent, const struct figures *figures, const char *const *hosts,
                  const struct cost_style *style) {
    add_totals(parent, figures);
    add_days(parent, &figures->days);
    add_models(parent, &figures->days.total);
    savings_by_lever_view(parent, &figures->savings);
    add_rebuilds(parent, &figures->rebuilds);
    add_dearest(parent, figures, style->calendar);
    add_commands(parent, figures);
    add_filters(parent, figures, hosts);
}
