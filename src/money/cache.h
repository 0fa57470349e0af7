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

#endif
