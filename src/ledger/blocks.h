#ifndef FAREBOX_LEDGER_BLOCKS_H
#define FAREBOX_LEDGER_BLOCKS_H

#include "ledger/spending.h"

/** A usage window. It opens at the whole UTC hour before a request that no window holds. */
struct block {
    int64_t start;
    int64_t end;
    bool is_gap; /* a pause longer than a window, from a window's length after the last request */
    bool is_active;
    struct tally tally;
};

struct blocks {
    struct block *items; /* by their starts */
    size_t count;
};

/**
 * `length_ms` is a whole number of minutes, and an hour or more. Windows are the account's, so only the
 * selected host moves them: the other filters choose what is counted within them.
 */
struct blocks blocks_find(struct books *books, int64_t length_ms, int64_t now);

/** An active block's pace from its first request to its last, and where that would lead by its end. */
struct burn {
    double tokens_a_minute;
    double uncached_tokens_a_minute;
    double usd_an_hour;
    int64_t minutes_left;
    int64_t final_tokens;
    double final_usd;
};

/** False if it is not active, or has no pace yet. */
bool block_burn(const struct block *block, int64_t now, struct burn *burn);

#endif
