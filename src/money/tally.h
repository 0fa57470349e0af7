#ifndef FAREBOX_MONEY_TALLY_H
#define FAREBOX_MONEY_TALLY_H

#include "money/usage.h"

/** Requests, added up. A zeroed one is empty. */
struct sum {
    int64_t requests;
    int64_t unpriced; /* of them, which `usd` leaves out */
    double usd;
    int64_t input;
    int64_t output;
    int64_t cache_read;
    int64_t write_5m;
    int64_t write_1h;
    int64_t first_at;
    int64_t last_at;
};

/** `usd` is NAN if the request is unpriced. */
struct sum sum_of_request(int64_t at, const struct usage *usage, double usd);
void sum_add(struct sum *sum, const struct sum *more);
int64_t sum_tokens(const struct sum *sum);
/** The share of the prompts' tokens that was read from the cache; NAN if there were none. */
double sum_cache_hit_rate(const struct sum *sum);
/** NAN if it has requests and none is priced. */
double sum_usd(const struct sum *sum);

struct model_sum {
    const char *model;
    struct sum sum;
    struct model_sum *next;
};

/** A sum, and its parts by model. Models are told apart by their names' addresses. */
struct tally {
    struct sum sum;
    struct model_sum *models;
};

void tally_add(struct arena *arena, struct tally *tally, const char *model, const struct sum *more);
void tally_merge(struct arena *arena, struct tally *tally, const struct tally *more);

enum model_order { DEAREST_FIRST, FIRST_USED_FIRST };
/** A sorted copy of the list of models. */
const struct model_sum *tally_models(struct arena *arena, const struct tally *tally, enum model_order order);

#endif
