#include "money/cache.h"

#include "base/clock.h"
#include "money/model_id.h"

static void leave(struct cache *cache) {
    if (!is_set(cache->model))
        return;
    if (!model_same(cache->left[0].model, cache->model))
        cache->left[1] = cache->left[0];
    cache->left[0] = (struct left_cache){cache->model, cache->tokens, .used_at = cache->used_at};
}

void cache_note_response(struct cache *cache, const char *model, const struct usage *usage, int64_t at) {
    int64_t lifetime = usage_cache_lifetime_ms(usage);
    if (!model_same(model, cache->model))
        leave(cache);
    for (struct left_cache *left = cache->left; left < cache->left + COUNT(cache->left); left++) {
        if (left->tokens && ++left->requests_since > LOOKBACK_REQUESTS)
            left->tokens = 0;
    }
    cache->model = model;
    cache->tokens = usage_prompt_tokens(usage) + usage->output;
    cache->used_at = at;
    if (lifetime)
        cache->lifetime_ms = lifetime;
}

void cache_note_compaction(struct cache *cache, int64_t at) {
    leave(cache);
    for (size_t i = 0; i < COUNT(cache->left); i++)
        cache->left[i].tokens = 0;
    cache->model = NULL;
    cache->tokens = 0;
    cache->used_at = at;
}

int64_t cache_known_lifetime_ms(const struct cache *cache) {
    return cache->set_lifetime_ms ? cache->set_lifetime_ms : cache->lifetime_ms;
}

int64_t cache_lifetime_ms(const struct cache *cache) {
    int64_t known = cache_known_lifetime_ms(cache);
    return known ? known : HOUR_MS;
}

int64_t cache_last_minutes_ms(int64_t lifetime_ms) {
    return lifetime_ms == HOUR_MS ? 5 * MINUTE_MS : 2 * MINUTE_MS;
}

int64_t cache_expires_at(const struct cache *cache) {
    return cache->used_at + cache_lifetime_ms(cache);
}

bool cache_is_warm(const struct cache *cache, int64_t now) {
    return is_set(cache->model) && now < cache_expires_at(cache);
}

bool cache_is_warm_for(const struct cache *cache, const char *model, int64_t now) {
    return cache_is_warm(cache, now) && model_same(model, cache->model);
}

int64_t cache_readable(const struct cache *cache, const char *model, int64_t prefix, int64_t now) {
    if (cache_is_warm_for(cache, model, now))
        return cache->tokens;
    for (const struct left_cache *left = cache->left; left < cache->left + COUNT(cache->left); left++) {
        /* Tools and system prompt are about half of a first request, as hosts' own compactions show. */
        if (is_set(left->model) && model_same(left->model, model) &&
            now < left->used_at + cache_lifetime_ms(cache))
            return left->tokens ? left->tokens : prefix / 2;
    }
    return 0;
}

struct usage cache_usage(int64_t tokens, int64_t read, int64_t lifetime_ms) {
    struct usage usage = {.cache_read = read};
    *(lifetime_ms == HOUR_MS ? &usage.write_1h : &usage.write_5m) = tokens - read;
    return usage;
}

void cache_catch_up(struct cache *cache, const struct cache *recorded) {
    /* A response reaches the transcript a moment before or after it reaches us. */
    enum { SAME_RESPONSE_MS = 2000 };
    if (recorded->used_at <= cache->used_at + SAME_RESPONSE_MS)
        return;
    int64_t set_lifetime_ms = cache->set_lifetime_ms;
    *cache = *recorded;
    cache->set_lifetime_ms = set_lifetime_ms;
}
