#include "money/cache.h"

#include "base/clock.h"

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

int64_t cache_expires_at(const struct cache *cache) {
    /* An unknown lifetime counts as the longer one: a wrong "cold" is what costs money. */
    return cache->used_at + (cache->lifetime_ms ? cache->lifetime_ms : HOUR_MS);
}

bool cache_is_warm(const struct cache *cache, int64_t now) {
    return is_set(cache->model) && now < cache_expires_at(cache);
}
