#ifndef FAREBOX_MONEY_FORECAST_H
#define FAREBOX_MONEY_FORECAST_H

#include "money/cache.h"

/** About what a turn of `requests` would cost on `model`, a lost cache included; NAN if it is unpriced. */
double forecast_turn(const char *model, const struct cache *cache, int64_t context_tokens, double requests,
                     int64_t now);

#endif
