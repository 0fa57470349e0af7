#include "context/breakdown.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *left, const void *right) {
    const struct share *a = left;
    const struct share *b = right;
    return a->category != b->category ? COMPARE(a->category, b->category) : strcmp(a->name, b->name);
}

static int by_size(const void *left, const void *right) {
    const struct share *a = left;
    const struct share *b = right;
    return a->tokens != b->tokens ? COMPARE(b->tokens, a->tokens) : by_name(a, b);
}

struct shares shares_largest_first(struct arena *arena, struct buf *shares) {
    size_t count = BUF_COUNT(shares, struct share);
    struct share *given = BUF_ITEMS(shares, struct share);
    struct shares sums = {ARENA_NEW(arena, struct share, count), 0};
    if (count)
        qsort(given, count, sizeof(*given), by_name);
    for (size_t i = 0; i < count; i++) {
        if (sums.count && by_name(&given[i], &sums.each[sums.count - 1]) == 0)
            sums.each[sums.count - 1].tokens += given[i].tokens;
        else if (given[i].tokens > 0)
            sums.each[sums.count++] = given[i];
    }
    buf_free(shares);
    qsort(sums.each, sums.count, sizeof(*sums.each), by_size);
    return sums;
}

struct breakdown breakdown_estimate(struct arena *arena, const struct traces *traces, int64_t tokens,
                                    int64_t window) {
    static const struct share parts_by_piece[] = {
        [PIECE_TOOLS] = {CATEGORY_SERVERS, "MCP servers", 0},
        [PIECE_INSTRUCTIONS] = {CATEGORY_SERVERS, "MCP servers", 0},
        [PIECE_SKILL] = {CATEGORY_SKILLS, "Skills", 0},
        [PIECE_ACCOUNT_SKILL] = {CATEGORY_SKILLS, "Skills", 0},
        [PIECE_AGENT] = {CATEGORY_AGENTS, "Agents", 0},
    };
    struct buf parts = {0};
    struct buf items = {0};
    int64_t rest = tokens;
    for (size_t i = 0; i < traces->count; i++) {
        const struct trace *trace = &traces->each[i];
        if (!trace->is_loaded || trace->tokens > rest)
            continue;
        struct share part = parts_by_piece[trace->piece];
        BUF_PUSH(&parts, struct share, part.category, part.name, trace->tokens);
        BUF_PUSH(&items, struct share, part.category, trace->name, trace->tokens);
        rest -= trace->tokens;
    }
    BUF_PUSH(&parts, struct share, CATEGORY_MESSAGES, "Messages and the rest", rest);
    BUF_PUSH(&parts, struct share, CATEGORY_FREE, "Free space", window - tokens);
    return (struct breakdown){.tokens = tokens,
                              .window = window,
                              .parts = shares_largest_first(arena, &parts),
                              .items = shares_largest_first(arena, &items)};
}

size_t breakdown_trims(const struct breakdown *breakdown, struct share *trims, size_t most) {
    static const int64_t large_item[CATEGORY_COUNT] = {[CATEGORY_MEMORY] = 3000, [CATEGORY_SERVERS] = 5000};
    static const int64_t large_part[CATEGORY_COUNT] = {[CATEGORY_SKILLS] = 3000, [CATEGORY_AGENTS] = 2000};
    const struct shares *lists[] = {&breakdown->items, &breakdown->parts};
    const int64_t *limits[] = {large_item, large_part};
    struct buf large = {0};
    for (size_t list = 0; list < COUNT(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            const struct share *share = &lists[list]->each[i];
            if (limits[list][share->category] && share->tokens >= limits[list][share->category])
                BUF_PUSH(&large, struct share, share->category, share->name, share->tokens);
        }
    }
    size_t count = BUF_COUNT(&large, struct share);
    if (count) {
        qsort(large.ptr, count, sizeof(*trims), by_size);
        count = count < most ? count : most;
        memcpy(trims, large.ptr, count * sizeof(*trims));
    }
    buf_free(&large);
    return count;
}
