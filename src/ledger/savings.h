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
    double by_compaction_usd; /* parts of the saving; see savings_by_lever */
    double by_effort_usd;
};

enum lever { LEVER_MODEL, LEVER_COMPACTION, LEVER_EFFORT, LEVER_OVERHEAD, LEVER_COUNT };

/**
 * The levers' parts add up to `without_usd` less `paid_usd`. They are taken in turn: compaction on the own
 * model, then the change of model on the context as it was. Effort has only the caches that it lost.
 */
double savings_by_lever(const struct savings *savings, enum lever lever);

void savings_merge(struct savings *sum, const struct savings *more);

/** False if Farebox has changed nothing anywhere. */
bool savings_are_possible(struct ledger *ledger);

/** Its part of a larger sum, so not zeroed if Farebox changed nothing in it. */
struct savings savings_of_session(struct ledger *ledger, const char *host, const char *session,
                                  int64_t after_request);

typedef void savings_visitor(void *context, int64_t at, const struct savings *of_request);
/** Visits each live request in the books of one session, in time order. */
void savings_trace(struct books *books, savings_visitor *visit, void *context);

/** Over the selected requests. */
struct savings savings_in_books(struct books *books);

/** Follows the books of one session, in whose arena it lives. Each call takes what is after `after_request`.
 */
struct reckoning *reckoning_new(struct books *books);
struct savings reckoning_follow(struct reckoning *reckoning);
void reckoning_free(struct reckoning *reckoning);

/** Each session's part is stored, and worked out again only when it has changed (savings_total.c). */
int savings_since_reset(struct arena *arena, struct ledger *ledger, struct savings *savings,
                        struct error *err);

#endif
