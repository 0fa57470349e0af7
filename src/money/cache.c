#include "money/cache.h"

#include "base/clock.h"
#include "money/model_id.h"

void cache_note_response(struct cache *cache, const char *model, const struct usage *usage, int64_t at) {
    int64_t lifetime = usage_cache_lifetime_ms(usage);
    cache->model = model;
    cache->tokens = usage_prompt_tokens(usage) + usage->output;
    cache->used_at = at;
    if (lifetime)
        cache->lifetime_ms = lifetime;
}

void cache_note_compaction(struct cache *cache, int64_t at) {
    *cache = (struct cache){.used_at = at, .lifetime_ms = cache->lifetime_ms};
}

int64_t cache_lifetime_ms(const struct cache *cache) {
    return cache->lifetime_ms ? cache->lifetime_ms : HOUR_MS;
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

struct usage cache_usage(int64_t tokens, int64_t read, int64_t lifetime_ms) {
    struct usage usage = {.cache_read = read};
    *(lifetime_ms == HOUR_MS ? &usage.write_1h : &usage.write_5m) = tokens - read;
    return usage;
}
