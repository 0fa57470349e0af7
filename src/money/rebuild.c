#include "money/rebuild.h"

#include "base/clock.h"

#include <math.h>

/* Less than either is a reminder that moved, or a turn that was taken back. */
enum { FEWEST_TOKENS = 2000, LEAST_PERCENT = 20 };

/* A host notes when a response came, while the cache's clock runs from when its request was sent. */
enum { CLOCK_SLACK_MS = 10 * SECOND_MS, SHORTEST_LIFETIME_MS = 5 * MINUTE_MS };

static int64_t smaller(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t tokens_paid_again(const struct cache_watch *watch, const struct usage *now) {
    const struct usage *before = watch->last.usage;
    int64_t written = now->write_5m + now->write_1h;
    int64_t cached = before->cache_read + before->write_5m + before->write_1h;
    /* A provider that reports no writes caches the whole prompt, if it caches at all. */
    if (!watch->lifetime_ms && watch->has_read)
        cached += before->input;
    int64_t lost = smaller(cached - now->cache_read, written ? written : now->input);
    bool much =
        lost >= FEWEST_TOKENS && 100 * lost >= LEAST_PERCENT * smaller(cached, usage_prompt_tokens(now));
    return much ? lost : 0;
}

static enum rebuild_cause cause_of(const struct cache_watch *watch, const struct watched_request *request) {
    const struct watched_request *last = &watch->last;
    if (request->after_compaction)
        return CAUSE_COMPACTION;
    if (request->at - last->at >
        (watch->lifetime_ms ? watch->lifetime_ms : SHORTEST_LIFETIME_MS) - CLOCK_SLACK_MS)
        return CAUSE_IDLE;
    if (!model_same(request->model, last->model))
        return CAUSE_MODEL;
    if (is_set(request->effort) && is_set(last->effort) && !same_text(request->effort, last->effort))
        return CAUSE_EFFORT;
    return CAUSE_PREFIX;
}

static double above_warm_read(const struct watched_request *request, int64_t tokens) {
    if (!request->price)
        return NAN;
    struct usage warm = *request->usage;
    /* The longer lifetime is always the earlier part of a prompt. */
    int64_t *paid_as[] = {&warm.write_1h, &warm.write_5m, &warm.input};
    warm.cache_read += tokens;
    for (size_t i = 0; i < COUNT(paid_as); i++) {
        int64_t moved = smaller(tokens, *paid_as[i]);
        *paid_as[i] -= moved;
        tokens -= moved;
    }
    return price_apply(request->price, request->usage) - price_apply(request->price, &warm);
}

bool rebuild_find(struct cache_watch *watch, const struct watched_request *request, struct rebuild *rebuild) {
    const struct watched_request *last = &watch->last;
    bool comparable = last->usage && !last->usage->is_sum && !request->usage->is_sum;
    int64_t tokens = comparable ? tokens_paid_again(watch, request->usage) : 0;
    if (tokens)
        *rebuild = (struct rebuild){cause_of(watch, request), tokens,      above_warm_read(request, tokens),
                                    request->at - last->at,   last->model, last->effort};
    int64_t lifetime = usage_cache_lifetime_ms(request->usage);
    if (lifetime || (last->model && last->model != request->model))
        watch->lifetime_ms = lifetime;
    watch->has_read |= request->usage->cache_read > 0;
    watch->last = *request;
    return tokens > 0;
}

void rebuild_sum_add(struct rebuild_sum *sum, const struct rebuild *rebuild) {
    bool unpriced = isnan(rebuild->extra_usd);
    rebuild_sum_merge(sum,
                      &(struct rebuild_sum){1, unpriced, rebuild->tokens, unpriced ? 0 : rebuild->extra_usd});
}

void rebuild_sum_merge(struct rebuild_sum *sum, const struct rebuild_sum *more) {
    sum->count += more->count;
    sum->unpriced += more->unpriced;
    sum->tokens += more->tokens;
    sum->extra_usd += more->extra_usd;
}

void rebuild_totals_add(struct rebuild_totals *totals, const struct rebuild *rebuild) {
    rebuild_sum_add(&totals->all, rebuild);
    rebuild_sum_add(&totals->by_cause[rebuild->cause], rebuild);
}
