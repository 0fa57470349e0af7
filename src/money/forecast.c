#include "money/forecast.h"

#include <math.h>

static double request_cost(const struct price *price, int64_t lifetime_ms, double context, double cached) {
    struct usage usage =
        cache_usage((int64_t)context + REQUEST_ADDED_TOKENS, (int64_t)fmin(cached, context), lifetime_ms);
    usage.output = REQUEST_OUTPUT_TOKENS;
    return price_apply(price, &usage);
}

double forecast_at_price(const struct price *price, struct coming_turn turn) {
    double midway = turn.context_tokens + turn.requests * REQUEST_ADDED_TOKENS / 2;
    return request_cost(price, turn.lifetime_ms, turn.context_tokens, turn.cached_tokens) +
           (turn.requests - 1) * request_cost(price, turn.lifetime_ms, midway, midway);
}

double forecast_turn(const char *model, const struct cache *cache, int64_t context_tokens, double requests,
                     int64_t now) {
    struct price price;
    if (!price_find(model, &price))
        return NAN;
    double context = fmax((double)context_tokens, USUAL_PREFIX_TOKENS);
    double cached = cache_is_warm_for(cache, model, now)
                        ? context
                        : (double)cache_readable(cache, model, USUAL_PREFIX_TOKENS, now);
    return forecast_at_price(&price,
                             (struct coming_turn){context, requests, cached, cache_known_lifetime_ms(cache)});
}

double forecast_effort_factor(int levels) {
    /* Small tasks have been measured at 9% less on low than on high. Long ones gain more. */
    const double share_of_a_level = 0.045;
    return 1 + share_of_a_level * levels;
}
