#ifndef FAREBOX_MONEY_PRICE_H
#define FAREBOX_MONEY_PRICE_H

#include "money/model_id.h"
#include "money/usage.h"

/*
 * The one price table (prices.json), under the user's own prices. An id may carry a date, "[1m]", or a
 * provider's prefix. Any thread may call these.
 */

/** Dollars per million tokens. */
struct rates {
    double input;
    double output;
    double read;
    double write_5m;
    double write_1h;
};

/** The rates for the whole of a request whose prompt has more than `over` tokens. */
struct size_tier {
    int64_t over;
    struct rates rates;
};

enum { PRICE_MOST_TIERS = 3 };

struct price {
    struct rates rates;
    struct size_tier tiers[PRICE_MOST_TIERS]; /* smallest first */
    size_t tier_count;
    int64_t window; /* 0 if unknown */
    double fast_multiplier;
    double us_only_multiplier;
    double web_search_usd;
    bool effort_keeps_cache;
    bool users_own; /* they set a rate: it beats a cost that a host recorded */
    bool hosts_own; /* the host gave the rates, and the user none */
};

/** Replaces the user's prices, for the whole process, with a copy of the checked `prices` of config.json. */
void price_override(struct json prices);

/** The same for the prices that a conversation's host has for its models, which come after the user's. */
void price_take_hosts(struct json prices);

/** False for a model that the table lacks, unless the user has priced both its input and its output. */
bool price_find(const char *model, struct price *price);

/** What a request costs at `price`, in dollars. It looks nothing up, so it suits a loop. */
double price_apply(const struct price *price, const struct usage *usage);

/** Changes whenever any price does, the user's included. */
uint64_t price_fingerprint(void);

/** What a request cost, in dollars; NAN, never 0, for a model that has no price. */
double price_request(const char *model, const struct usage *usage);

/** Assumed of a model whose window is not known. */
enum { UNKNOWN_WINDOW_TOKENS = 200000 };

#endif
