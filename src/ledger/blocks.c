#include "ledger/blocks.h"

#include "base/clock.h"

#include <math.h>

/* To spare a sort, requests are first added up in slices of time that no window's edge can fall within.
 * A window holds its last instant, so a slice's first instant is a slice of its own. */
struct slices {
    struct grouping grouping;
    int64_t length_ms;
};

static void add_to_slice(void *context, const struct charge *charge) {
    struct slices *slices = context;
    int64_t within = charge->at % slices->length_ms;
    if (charge->thread->session->on_host)
        grouping_add(&slices->grouping, charge->at - within + (within > 0), NULL, charge);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

/* A block's start is rounded down, so it can be earlier than that of the gap that led to it. */
static void add_block(struct blocks *blocks, const struct block *block, int64_t quiet_from) {
    struct block gap = {quiet_from, block->tally.sum.first_at, .is_gap = true};
    if (gap.start < gap.end && gap.start <= block->start)
        blocks->items[blocks->count++] = gap;
    blocks->items[blocks->count++] = *block;
    if (gap.start < gap.end && gap.start > block->start)
        blocks->items[blocks->count++] = gap;
}

struct blocks blocks_find(struct books *books, int64_t length_ms, int64_t now) {
    struct slices slices = {{.arena = books->arena}, common_divisor(length_ms, HOUR_MS)};
    books_scan(books, SCAN_THREADS | SCAN_UNSELECTED, add_to_slice, &slices);
    struct spending sliced = grouping_finish(&slices.grouping);
    struct blocks blocks = {.items = ARENA_NEW(books->arena, struct block, 2 * sliced.count)};
    int64_t quiet_from = INT64_MAX;
    for (size_t i = 0; i < sliced.count;) {
        int64_t start = sliced.groups[i].key - sliced.groups[i].key % HOUR_MS;
        struct block block = {start, start + length_ms, .is_active = start <= now && now < start + length_ms};
        for (; i < sliced.count && sliced.groups[i].key <= block.end; i++)
            tally_merge(books->arena, &block.tally, &sliced.groups[i].tally);
        if (!block.tally.sum.requests)
            continue;
        add_block(&blocks, &block, quiet_from);
        quiet_from = block.tally.sum.last_at + length_ms;
    }
    return blocks;
}

bool block_burn(const struct block *block, int64_t now, struct burn *burn) {
    const struct sum *sum = &block->tally.sum;
    double minutes = (double)(sum->last_at - sum->first_at) / MINUTE_MS;
    if (!block->is_active || minutes <= 0)
        return false;
    double tokens = (double)sum_tokens(sum);
    double left = round((double)(block->end - now) / MINUTE_MS);
    *burn = (struct burn){
        .tokens_a_minute = tokens / minutes,
        .uncached_tokens_a_minute = (double)(sum->input + sum->output) / minutes,
        .usd_an_hour = 60 * sum_usd(sum) / minutes,
        .minutes_left = (int64_t)left,
        .final_tokens = llround(tokens + tokens / minutes * left),
        .final_usd = round(100 * sum_usd(sum) * (1 + left / minutes)) / 100,
    };
    return true;
}
