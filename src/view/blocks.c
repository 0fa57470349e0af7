#include "view/spending.h"

#include "base/clock.h"
#include "view/cost_cells.h"
#include "view/format.h"

#include <math.h>

enum { RECENT_MS = 3 * DAY_MS, WARNING_PERCENT = 80 };

static bool is_chosen(const struct block *block, const struct block_choice *choice, int64_t now) {
    return block->is_active ||
           (!choice->only_active && (!choice->only_recent || block->start >= now - RECENT_MS));
}

static void add_amounts(struct view *row, const char *state, const struct tally *tally, double most) {
    const struct sum *sum = &tally->sum;
    view_text(row, NULL, "", state);
    spare(view_count(row, "entries", "requests", sum->requests), SPARE_LATE);
    struct view *counts = view_group(row, "tokenCounts", NULL);
    view_count(counts, "inputTokens", NULL, sum->input);
    view_count(counts, "outputTokens", NULL, sum->output);
    view_count(counts, "cacheCreationInputTokens", NULL, sum->write_5m + sum->write_1h);
    view_count(counts, "cacheReadInputTokens", NULL, sum->cache_read);
    spare(cell_tokens(row, "totalTokens", "tokens", sum_tokens(sum)), SPARE_LAST);
    cell_cost(row, "costUSD", sum);
    view_bar(row, sum->usd, most);
    cell_models(row, "models", tally);
}

static void add_limit(struct view *row, struct view *summary, const struct burn *burn, int64_t limit) {
    double percent = 100 * (double)burn->final_tokens / (double)limit;
    const char *status = percent > WARNING_PERCENT ? "warning" : "ok";
    struct view *group = view_group(row, "tokenLimitStatus", NULL);
    view_count(group, "limit", NULL, limit);
    view_count(group, "projectedUsage", NULL, burn->final_tokens);
    cell_decimal(group, "percentUsed", NULL, percent, NULL);
    view_datum(group, "status", percent > 100 ? "exceeds" : status);
    struct view *line = view_text(summary, NULL, "limit",
                                  arena_printf(row->arena, "%.0f%% of %s tokens by its end", percent,
                                               format_tokens(row->arena, limit)));
    line->tone = percent > WARNING_PERCENT ? TONE_WARNING : TONE_GOOD;
}

static void add_burn(struct view *row, struct view *summary, const struct burn *burn) {
    struct arena *arena = row->arena;
    struct view *rate = view_group(row, "burnRate", NULL);
    cell_decimal(rate, "tokensPerMinute", NULL, burn->tokens_a_minute, NULL);
    cell_decimal(rate, "tokensPerMinuteForIndicator", NULL, burn->uncached_tokens_a_minute, NULL);
    cell_usd(rate, "costPerHour", NULL, burn->usd_an_hour);
    struct view *projection = view_group(row, "projection", NULL);
    view_count(projection, "totalTokens", NULL, burn->final_tokens);
    cell_usd(projection, "totalCost", NULL, burn->final_usd);
    view_count(projection, "remainingMinutes", NULL, burn->minutes_left);
    view_text(summary, NULL, "burn rate",
              arena_printf(arena, "%s an hour, %s tokens a minute", format_usd(arena, burn->usd_an_hour),
                           format_tokens(arena, llround(burn->tokens_a_minute))));
    view_text(summary, NULL, "by its end",
              arena_printf(arena, "%s and %s tokens, at that rate", format_usd(arena, burn->final_usd),
                           format_tokens(arena, burn->final_tokens)));
}

static struct view *add_block(struct view *table, const struct block *block, double most,
                              const struct cost_style *style) {
    struct view *row = view_row(table);
    row->hidden = block->is_gap ? ON_SCREEN | IN_CSV : 0;
    view_datum(
        row, "id",
        arena_printf(row->arena, "%s%s", block->is_gap ? "gap-" : "", time_iso(row->arena, block->start)));
    cell_time(row, "startTime", "start", style->calendar, block->start);
    cell_time(row, "endTime", NULL, style->calendar, block->end);
    cell_time(row, "actualEndTime", NULL, style->calendar, block->tally.sum.last_at);
    view_flag(row, "isActive", NULL, block->is_active, NULL);
    view_flag(row, "isGap", NULL, block->is_gap, NULL);
    add_amounts(row, block->is_active ? "active" : "", &block->tally, most);
    return row;
}

struct tally blocks_view(struct view *parent, const struct blocks *blocks, const struct block_choice *choice,
                         const struct cost_style *style) {
    struct tally total = {0};
    double most = 0;
    int64_t limit = choice->token_limit;
    for (const struct block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        if (choice->limit_is_largest && !block->is_active && sum_tokens(&block->tally.sum) > limit)
            limit = sum_tokens(&block->tally.sum);
        if (is_chosen(block, choice, style->now)) {
            most = fmax(most, block->tally.sum.usd);
            tally_merge(parent->arena, &total, &block->tally);
        }
    }
    struct view *table = view_table(parent, "blocks", NULL);
    struct view *summary = view_group(parent, NULL, "The active block");
    for (size_t i = 0; i < blocks->count; i++) {
        const struct block *block = &blocks->items[style->newest_first ? blocks->count - 1 - i : i];
        if (!is_chosen(block, choice, style->now))
            continue;
        struct view *row = add_block(table, block, most, style);
        if (block->is_active)
            view_text(summary, NULL, "time left", format_span(parent->arena, block->end - style->now));
        struct burn burn;
        if (!block_burn(block, style->now, &burn)) {
            view_datum(row, "burnRate", NULL)->hidden = IN_CSV;
            view_datum(row, "projection", NULL)->hidden = IN_CSV;
            continue;
        }
        add_burn(row, summary, &burn);
        if (limit)
            add_limit(row, summary, &burn, limit);
    }
    if (total.sum.requests) {
        view_text(screen_row(table, TONE_STRONG), NULL, NULL, "total");
        add_amounts(table->last, "", &total, 0);
    }
    return total;
}
