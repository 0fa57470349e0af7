#include "money/forecast.h"

#include "base/clock.h"
#include "money/price.h"

/* Round assumptions: a host's system prompt and tools, and what one request writes and adds. */
enum { LEAST_CONTEXT_TOKENS = 12000, OUTPUT_TOKENS = 300, ADDED_TOKENS = 1000 };

static double request_cost(const char *model, const struct cache *cache, int64_t read, int64_t written) {
    struct usage usage = {.output = OUTPUT_TOKENS, .cache_read = read};
    *(cache->lifetime_ms == HOUR_MS ? &usage.write_1h : &usage.write_5m) = written;
    return price_request(model, &usage);
}

double forecast_turn(const char *model, const struct cache *cache, int64_t context_tokens, double requests,
                     int64_t now) {
    int64_t context = context_tokens > LEAST_CONTEXT_TOKENS ? context_tokens : LEAST_CONTEXT_TOKENS;
    double warm = request_cost(model, cache, context, ADDED_TOKENS);
    bool starts_warm = cache_is_warm(cache, now) && model_same(model, cache->model);
    return (starts_warm ? warm : request_cost(model, cache, 0, context + ADDED_TOKENS)) +
           (requests - 1) * warm;
}
