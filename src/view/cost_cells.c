#include "view/cost_cells.h"

#include "base/json_write.h"
#include "view/format.h"
#include "view/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

struct view *spare(struct view *cell, int expendable) {
    cell->expendable = expendable;
    return cell;
}

struct view *screen_row(struct view *table, enum tone tone) {
    struct view *row = view_row(table);
    row->hidden = IN_JSON | IN_CSV;
    row->tone = tone;
    return row;
}

static struct view *cell_number(struct view *row, const char *key, const char *label, const char *json,
                                const char *text) {
    struct view *cell = view_json(row, key, label, json, label ? text : NULL);
    cell->numeric = true;
    return cell;
}

struct view *cell_decimal(struct view *row, const char *key, const char *label, double number,
                          const char *text) {
    if (!isfinite(number))
        return cell_number(row, key, label, "null", text);
    char *digits = arena_printf(row->arena, "%.10f", number);
    char *end = digits + strlen(digits);
    while (end[-1] == '0')
        end--;
    end[end[-1] == '.' ? -1 : 0] = '\0';
    return cell_number(row, key, label, digits, text);
}

struct view *cell_usd(struct view *row, const char *key, const char *label, double usd) {
    return cell_decimal(row, key, label, usd, label ? format_usd(row->arena, usd) : NULL);
}

struct view *cell_partial_usd(struct view *row, const char *key, const char *label, double usd, int64_t count,
                              int64_t unpriced) {
    struct view *cell = cell_usd(row, key, label, unpriced && unpriced == count ? NAN : usd);
    if (label && unpriced && unpriced < count)
        cell->text = arena_printf(row->arena, "%s+", cell->text);
    cell->tone = unpriced ? TONE_WARNING : TONE_PLAIN;
    return cell;
}

struct view *cell_cost(struct view *row, const char *key, const struct sum *sum) {
    return cell_partial_usd(row, key, row->kind == VIEW_ROW ? "cost" : NULL, sum->usd, sum->requests,
                            sum->unpriced);
}

struct view *cell_tokens(struct view *row, const char *key, const char *label, int64_t tokens) {
    struct view *cell = view_count(row, key, NULL, tokens);
    cell->label = label;
    cell->text = label ? format_tokens(row->arena, tokens) : NULL;
    return cell;
}

struct view *cell_words(struct view *row, const char *key, const char *label, const char *text) {
    struct view *cell = view_text(row, key, label, text);
    cell->fit = FIT_CUT;
    cell->text = label ? or_else(text, "") : NULL;
    return cell;
}

struct view *cell_time(struct view *row, const char *key, const char *label, struct calendar *calendar,
                       int64_t at) {
    struct view *cell = view_datum(row, key, at ? time_iso(row->arena, at) : NULL);
    cell->label = label;
    if (label)
        cell->text = at ? time_name(row->arena, calendar_local(calendar, at), ISO_MINUTE) : "";
    return cell;
}

struct view *cell_instant(struct view *row, const char *key, const char *label, struct calendar *calendar,
                          int64_t at) {
    return view_json(row, key, label, arena_printf(row->arena, "%lld", (long long)at),
                     time_name(row->arena, calendar_local(calendar, at), ISO_MINUTE));
}

const char *harmless_copy(struct arena *arena, const char *text) {
    struct buf out = {0};
    text_add_harmless(&out, str_from(text));
    return text ? buf_finish(&out, arena) : NULL;
}

const char *on_one_line(struct arena *arena, const char *text) {
    struct buf line = {0};
    for (; *text; text++) {
        if (!isspace((unsigned char)text[0]) || !isspace((unsigned char)text[1]))
            buf_add_char(&line, *text);
    }
    return buf_finish(&line, arena);
}

const char *project_label(const char *project, const char *folder) {
    const char *slash = strrchr(or_else(folder, ""), '/');
    return or_else(slash ? slash + 1 : NULL, project);
}

void cells_token_kinds(struct view *row, const struct sum *sum, bool shown) {
    spare(cell_tokens(row, "inputTokens", shown ? "input" : NULL, sum->input), SPARE_EARLY);
    spare(cell_tokens(row, "outputTokens", shown ? "output" : NULL, sum->output), SPARE_LATE);
    spare(
        cell_tokens(row, "cacheCreationTokens", shown ? "cache write" : NULL, sum->write_5m + sum->write_1h),
        SPARE_EARLY);
    spare(cell_tokens(row, "cacheReadTokens", shown ? "cache read" : NULL, sum->cache_read), SPARE_EARLY);
}

struct names {
    const char *json;
    const char *text;
};

static struct names model_names(struct arena *arena, const struct tally *tally, enum model_order order,
                                bool only_unpriced) {
    struct buf json = {0};
    struct buf text = {0};
    json_open_array(&json, NULL);
    for (const struct model_sum *each = tally_models(arena, tally, order); each; each = each->next) {
        if (only_unpriced && !each->sum.unpriced)
            continue;
        json_put_string(&json, NULL, each->model);
        buf_add_text(&text, text.len ? ", " : "");
        buf_add_text(&text, only_unpriced ? each->model : format_model(arena, each->model));
    }
    json_close_array(&json);
    return (struct names){buf_finish(&json, arena), buf_finish(&text, arena)};
}

static void cell_unpriced(struct view *row, const struct tally *tally) {
    if (tally->sum.unpriced)
        view_json(row, "unpricedModels", NULL, model_names(row->arena, tally, FIRST_USED_FIRST, true).json,
                  NULL);
}

struct view *cell_models(struct view *row, const char *key, const struct tally *tally) {
    /* On screen the dearest come first, as the rest may be cut. */
    struct view *cell =
        view_json(row, key, "models", model_names(row->arena, tally, FIRST_USED_FIRST, false).json,
                  row->hidden & IN_JSON ? "" : model_names(row->arena, tally, DEAREST_FIRST, false).text);
    cell->fit = FIT_CUT;
    cell->tone = TONE_DIM;
    cell_unpriced(row, tally);
    return spare(cell, SPARE_FIRST);
}

void cells_breakdowns(struct view *row, const struct tally *tally) {
    struct view *table = view_table(row, "modelBreakdowns", NULL);
    for (const struct model_sum *each = tally_models(row->arena, tally, DEAREST_FIRST); each;
         each = each->next) {
        struct view *part = view_row(table);
        view_datum(part, "modelName", each->model);
        cells_token_kinds(part, &each->sum, false);
        cell_usd(part, "cost", NULL, sum_usd(&each->sum));
    }
}

void totals_view(struct view *parent, const struct tally *total) {
    struct view *totals = view_group(parent, "totals", NULL);
    cells_token_kinds(totals, &total->sum, false);
    cell_tokens(totals, "totalTokens", NULL, sum_tokens(&total->sum));
    cell_cost(totals, "totalCost", &total->sum);
    cell_unpriced(totals, total);
}

void dollars_note(struct view *parent, const struct tally *total) {
    struct arena *arena = parent->arena;
    if (total->sum.unpriced)
        view_paragraph(parent, TONE_WARNING,
                       arena_printf(arena, "The dollars leave out %s: %s.",
                                    format_count(arena, total->sum.unpriced, "unpriced request"),
                                    model_names(arena, total, FIRST_USED_FIRST, true).text));
    if (total->sum.requests)
        view_paragraph(parent, TONE_DIM, "Dollars are API prices, which a subscription does not pay.");
}
