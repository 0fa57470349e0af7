#ifndef FAREBOX_LEDGER_SUMMARY_H
#define FAREBOX_LEDGER_SUMMARY_H

#include "ledger/causes.h"

/* What causes_find makes of each session, stored and added up by repository, so that reading the whole
 * history's costs takes no longer as it grows. summing.c writes it, and summary.c reads. */

enum { DEAREST_PROMPTS = 8 };

/** Sums again each session that has changed. It makes its own transactions, and gives way to other writers.
 */
int summary_update(struct ledger *ledger, struct error *err);

struct dear_prompt {
    struct prompt_cost cost; /* without a session; of each model, only requests and dollars */
    const char *repository;
};

struct summary {
    bool behind; /* the three sums have the latest requests even so, unless there are very many */
    struct sum today;
    struct sum week;
    struct tally all;
    int64_t prompts;
    struct rebuild_totals rebuilds;
    struct command_cost *commands; /* by their average, the dearest first */
    size_t command_count;
    struct dear_prompt dearest[DEAREST_PROMPTS];
    size_t dearest_count;
    struct tips tips;
};

/** Of one repository, or for NULL of all. Of the books' selection it uses nothing. */
struct summary summary_read(struct books *books, const char *repository, int64_t now);

/** What a row of `shares` and `sums` counts. */
enum share_kind {
    SHARE_QUARTER,  /* requests, named by their quarter of an hour; only recent sessions have them */
    SHARE_MODEL,    /* requests, by model */
    SHARE_COMMAND,  /* requests, by command and model */
    SHARE_RUNS,     /* prompts, by command */
    SHARE_REBUILDS, /* by cause */
};

#endif
