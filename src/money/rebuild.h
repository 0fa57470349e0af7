#ifndef FAREBOX_MONEY_REBUILD_H
#define FAREBOX_MONEY_REBUILD_H

#include "money/price.h"

/* A rebuild is a request that paid again for much of what the one before it had cached. */

/** When several hold, the first is the cause: the cache would have been lost without the others. */
enum rebuild_cause { CAUSE_COMPACTION, CAUSE_IDLE, CAUSE_MODEL, CAUSE_EFFORT, CAUSE_PREFIX, CAUSE_COUNT };

struct watched_request {
    int64_t at;
    const char *model;
    const struct price *price; /* NULL if it has none */
    const char *effort;
    const struct usage *usage;
    bool after_compaction;
};

struct rebuild {
    enum rebuild_cause cause;
    int64_t tokens;
    double extra_usd; /* above a warm read of those tokens; NAN if unpriced */
    int64_t pause_ms;
    const char *former_model;
    const char *former_effort;
};

/** Follows one thread's cache. It starts zeroed. */
struct cache_watch {
    struct watched_request last;
    int64_t lifetime_ms; /* 0 until a write has shown it */
    bool has_read;
};

/** Takes a thread's requests in time order; each one's usage must last until the next call. */
bool rebuild_find(struct cache_watch *watch, const struct watched_request *request, struct rebuild *rebuild);

struct rebuild_sum {
    int64_t count;
    int64_t unpriced;
    int64_t tokens;
    double extra_usd;
};

void rebuild_sum_add(struct rebuild_sum *sum, const struct rebuild *rebuild);
void rebuild_sum_merge(struct rebuild_sum *sum, const struct rebuild_sum *more);

struct rebuild_totals {
    struct rebuild_sum all;
    struct rebuild_sum by_cause[CAUSE_COUNT];
};

void rebuild_totals_add(struct rebuild_totals *totals, const struct rebuild *rebuild);

#endif
