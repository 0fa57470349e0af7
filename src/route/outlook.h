#ifndef FAREBOX_ROUTE_OUTLOOK_H
#define FAREBOX_ROUTE_OUTLOOK_H

#include "judge/verdict.h"
#include "money/forecast.h"

/*
 * What the rest of a conversation will probably cost, if each later move is also the cheapest. It is
 * worked out backwards, turn by turn, for each model that may hold the cache and each size of context.
 */

enum { OUTLOOK_MODELS = 5, OUTLOOK_SIZES = 12, NO_CACHE = OUTLOOK_MODELS };

/** No compaction is made unasked below this. */
enum { LEAST_COMPACTED_TOKENS = 80000 };

struct outlook {
    struct price prices[OUTLOOK_MODELS];
    unsigned allowed[TIER_COUNT]; /* a bit for each model that work of the tier may run on */
    int64_t lifetime_ms;
    double prefix_tokens;
    bool may_compact;
    /* Dollars from the end of a turn on, by the model that holds the cache. outlook_solve fills it in. */
    double rest[OUTLOOK_MODELS][OUTLOOK_SIZES];
};

void outlook_solve(struct outlook *outlook);

/** A turn on `model`, and all that follows it. */
double outlook_turn(const struct outlook *outlook, size_t model, struct coming_turn turn);

/** All that follows a turn that leaves `context` tokens in the cache of `model`. */
double outlook_rest(const struct outlook *outlook, size_t model, double context);

/** The size of `context` once it has been compacted, and what is needed has been read again. */
double outlook_after_compaction(const struct outlook *outlook, double context);

/** All that follows a pause, without a compaction and with one. The last turn's tier is the likeliest next.
 */
double outlook_pause(const struct outlook *outlook, size_t cached, double context, enum tier last);
double outlook_compacted(const struct outlook *outlook, double context, enum tier last);

/** The requests that work of a tier usually takes. */
double outlook_requests(enum tier tier);

/** The share of turns that are of a tier. */
double outlook_share(enum tier tier);

#endif
