#ifndef FAREBOX_LEDGER_ACCOUNT_H
#define FAREBOX_LEDGER_ACCOUNT_H

#include "ledger/savings.h"
#include "money/tips.h"

/* One conversation's costs. A process that keeps its account reads only what is new each time. */

struct paid_request {
    int64_t at;
    const char *model;
    const char *effort;
    const char *route; /* NULL unless it was seen live */
    struct usage usage;
    double usd;              /* NAN if unpriced */
    struct rebuild *rebuild; /* NULL unless it was one */
    const struct paid_request *earlier;
};

struct route_cost {
    const char *route; /* NULL where the ledger does not know it */
    struct tally tally;
    struct route_cost *next;
};

/** The conversation's own loop, a subagent, or calls on the side. */
struct account_thread {
    const struct billed_thread *billed;
    const char *route; /* an agent's; where the ledger does not know it, a caller may fill it in */
    int64_t first_at;
    const struct paid_request *latest;
    struct route_cost *routes;
    struct cache_watch watch;
    struct account_thread *next;
};

/** It starts zeroed, and must not be moved. */
struct account {
    struct arena arena;
    struct books books;
    uint64_t edition; /* of the conversation's name, the prices and the ledger's erasures */
    int64_t revision; /* of its requests */
    bool lags;        /* some that it has read have changed, or it has missed one */
    struct map by_index;
    struct account_thread *threads;
    struct sum total;
    struct rebuild_sum rebuilds;
    struct reckoning *reckoning;
    struct savings savings;
};

/**
 * Brings it up to date, after which what it held before may be gone. With `may_lag`, a long conversation
 * that must be read again is left to the next call without it.
 */
int account_follow(struct account *account, struct ledger *ledger, const char *host, const char *session,
                   bool may_lag, struct error *err);
void account_free(struct account *account);

/** By route, the dearest first. */
struct route_cost *account_routes(struct arena *arena, const struct account *account);

/** What one thread did for a prompt. */
struct prompt_part {
    struct account_thread *thread; /* its `tally.sum.requests` latest requests are this part's */
    const char *route;
    const char *task; /* left NULL, for the caller to fill in where it is needed */
    struct tally tally;
};

struct last_prompt {
    struct tally tally; /* the total, and by model */
    struct tally agents;
    int64_t agent_count;
    struct prompt_part *parts; /* the conversation's own first, then the dearest */
    size_t part_count;
    struct rebuild_totals rebuilds;
};

/**
 * `sent_at` is when the user's last prompt was seen to go, or 0; a later one in the imported history wins.
 * The result lasts until the account is next followed.
 */
struct last_prompt account_last_prompt(struct arena *arena, struct account *account, int64_t sent_at);

struct tips last_prompt_tips(struct arena *arena, const struct last_prompt *prompt);

#endif
