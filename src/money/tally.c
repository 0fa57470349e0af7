#include "money/tally.h"

#include <math.h>

struct sum sum_of_request(int64_t at, const struct usage *usage, double usd) {
    bool unpriced = isnan(usd);
    return (struct sum){1,
                        unpriced,
                        unpriced ? 0 : usd,
                        usage->input,
                        usage->output,
                        usage->cache_read,
                        usage->write_5m,
                        usage->write_1h,
                        at,
                        at};
}

void sum_add(struct sum *sum, const struct sum *more) {
    if (!more->requests)
        return;
    if (!sum->requests || more->first_at < sum->first_at)
        sum->first_at = more->first_at;
    if (!sum->requests || more->last_at > sum->last_at)
        sum->last_at = more->last_at;
    sum->requests += more->requests;
    sum->unpriced += more->unpriced;
    sum->usd += more->usd;
    sum->input += more->input;
    sum->output += more->output;
    sum->cache_read += more->cache_read;
    sum->write_5m += more->write_5m;
    sum->write_1h += more->write_1h;
}

int64_t sum_tokens(const struct sum *sum) {
    return sum->input + sum->output + sum->cache_read + sum->write_5m + sum->write_1h;
}

double sum_cache_hit_rate(const struct sum *sum) {
    int64_t prompt_tokens = sum_tokens(sum) - sum->output;
    return prompt_tokens ? (double)sum->cache_read / (double)prompt_tokens : NAN;
}

double sum_usd(const struct sum *sum) {
    return sum->requests && sum->unpriced == sum->requests ? NAN : sum->usd;
}

void tally_add(struct arena *arena, struct tally *tally, const char *model, const struct sum *more) {
    struct model_sum **place = &tally->models;
    while (*place && (*place)->model != model)
        place = &(*place)->next;
    if (!*place) {
        *place = ARENA_NEW(arena, struct model_sum, 1);
        (*place)->model = model;
    }
    sum_add(&(*place)->sum, more);
    sum_add(&tally->sum, more);
}

void tally_merge(struct arena *arena, struct tally *tally, const struct tally *more) {
    for (const struct model_sum *each = more->models; each; each = each->next)
        tally_add(arena, tally, each->model, &each->sum);
}

static bool comes_before(const struct sum *a, const struct sum *b, enum model_order order) {
    return order == DEAREST_FIRST && a->usd != b->usd ? a->usd > b->usd : a->first_at < b->first_at;
}

const struct model_sum *tally_models(struct arena *arena, const struct tally *tally, enum model_order order) {
    struct model_sum *sorted = NULL;
    for (const struct model_sum *each = tally->models; each; each = each->next) {
        struct model_sum **place = &sorted;
        while (*place && !comes_before(&each->sum, &(*place)->sum, order))
            place = &(*place)->next;
        struct model_sum *copy = ARENA_NEW(arena, struct model_sum, 1);
        *copy = (struct model_sum){each->model, each->sum, *place};
        *place = copy;
    }
    return sorted;
}
