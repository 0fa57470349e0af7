#ifndef FAREBOX_MONEY_PRICE_H
#define FAREBOX_MONEY_PRICE_H

#include "money/usage.h"

/* The one price table (prices.json). An id may carry a date, "[1m]", or a provider's prefix. */

/** Dollars per million tokens. */
struct rates {
    double input;
    double output;
    double read;
    double write_5m;
    double write_1h;
};

struct price {
    struct rates rates;
    struct rates large_rates; /* for the whole of a request whose prompt is over `large_over` */
    int64_t large_over;
    int64_t window;
    double fast_multiplier;
    double us_only_multiplier;
    double web_search_usd;
    bool effort_keeps_cache;
    bool users_own; /* from their settings: it beats a cost that a host recorded */
};

/** False for a model that the table lacks. */
bool price_find(const char *model, struct price *price);

/** What a request costs at `price`, in dollars. It looks nothing up, so it suits a loop. */
double price_apply(const struct price *price, const struct usage *usage);

/** Changes whenever any price does, the user's included. */
uint64_t price_fingerprint(void);

/** What a request cost, in dollars; NAN, never 0, for a model that the table lacks. */
double price_request(const char *model, const struct usage *usage);

/** The id without what providers and hosts add to it, as a view into `model`. */
struct str model_core_id(const char *model);

/** Whether two ids name one model. */
bool model_same(const char *a, const char *b);

#endif
