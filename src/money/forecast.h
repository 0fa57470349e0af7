#ifndef FAREBOX_MONEY_FORECAST_H
#define FAREBOX_MONEY_FORECAST_H

#include "money/cache.h"
#include "money/price.h"

/** Round assumptions: a host's system prompt and tools, and what a request adds. */
enum { USUAL_PREFIX_TOKENS = 20000, REQUEST_OUTPUT_TOKENS = 400, REQUEST_ADDED_TOKENS = 1300 };

/** What the agent is taken to read again after a compaction. */
enum { REREAD_TOKENS = 15000 };

struct coming_turn {
    double context_tokens;
    double requests;
    double cached_tokens; /* of the context, for the model that is priced */
    int64_t lifetime_ms;
};

/** About what the turn would cost, a lost cache included. */
double forecast_at_price(const struct price *price, struct coming_turn turn);

/** The same from the state of a cache; NAN if `model` is unpriced. */
double forecast_turn(const char *model, const struct cache *cache, int64_t context_tokens, double requests,
                     int64_t now);

/** What a turn's cost is multiplied by when its effort rises by `levels`, which may be negative. */
double forecast_effort_factor(int levels);

#endif
