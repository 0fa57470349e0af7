#ifndef FAREBOX_ROUTE_QUOTE_H
#define FAREBOX_ROUTE_QUOTE_H

#include "route/planner.h"

/* What another policy would cost one conversation. Dollars are NAN where a model has no price. */

/**
 * A usual turn on the situation's route with the cache warm, or for an agent's route one whole run. It is
 * the mean over the tiers of work, and leaves out pins and what a switch between turns costs.
 */
double quote_work(const struct situation *situation);

struct rewrite {
    enum { REWRITE_NONE, REWRITE_SPARED, REWRITE_FOR_EFFORT, REWRITE_FOR_MODEL } kind; /* spared: of effort */
    const char *model;
    double usd; /* for the whole context, once */
};

/** What the situation's policy forces on the warm cache at the next turn. Auto forces nothing. */
struct rewrite quote_rewrite(const struct situation *situation);

#endif
