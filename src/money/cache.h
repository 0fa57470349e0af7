#ifndef FAREBOX_MONEY_CACHE_H
#define FAREBOX_MONEY_CACHE_H

#include "money/usage.h"

/** What the provider holds of one conversation or subagent, as its last response showed. */
struct cache {
    const char *model; /* each model has its own cache; unset before the first response */
    int64_t tokens;    /* the size of the context, the last answer included */
    int64_t used_at;
    int64_t lifetime_ms; /* 0 until a write has shown it */
};

void cache_note_response(struct cache *cache, const char *model, const struct usage *usage, int64_t at);

/** A compaction replaces the messages, so nothing that was cached is of use. */
void cache_note_compaction(struct cache *cache, int64_t at);

int64_t cache_expires_at(const struct cache *cache);
bool cache_is_warm(const struct cache *cache, int64_t now);

bool cache_is_warm_for(const struct cache *cache, const char *model, int64_t now);

/** An unknown lifetime counts as the longer one: a wrong "cold" is what costs money. */
int64_t cache_lifetime_ms(const struct cache *cache);

/** A prompt of `tokens`, of which `read` are in the cache and the rest are written to it. */
struct usage cache_usage(int64_t tokens, int64_t read, int64_t lifetime_ms);

#endif
