#ifndef FAREBOX_LEDGER_SAVINGS_H
#define FAREBOX_LEDGER_SAVINGS_H

#include "ledger/books.h"

/* What the requests that were seen live cost, against an estimate without Farebox (money/baseline.h). */

/** All zero if Farebox changed nothing. A request that is unpriced either way is left out of both. */
struct savings {
    bool acted;
    int64_t requests;
    int64_t unpriced_requests;
    int64_t compactions;
    double paid_usd;      /* the judges included */
    double judges_usd;    /* for Farebox's own requests */
    double hints_usd;     /* in every request that carried one; taken off `without_usd` */
    double rereading_usd; /* taken off `without_usd` */
    double without_usd;
};

/** Over the selected requests. */
struct savings savings_in_books(struct books *books);

/** Follows the books of one session, in whose arena it lives. Each call takes what is after `after_request`.
 */
struct reckoning *reckoning_new(struct books *books);
struct savings reckoning_follow(struct reckoning *reckoning);
void reckoning_free(struct reckoning *reckoning);

int savings_since_reset(struct arena *arena, struct ledger *ledger, struct savings *savings,
                        struct error *err);

#endif
