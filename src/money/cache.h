#ifndef FAREBOX_MONEY_CACHE_H
#define FAREBOX_MONEY_CACHE_H

#include "money/usage.h"

/** The entry of a model that the conversation has moved on from. */
struct left_cache {
    const char *model;
    int64_t tokens; /* that a request would still find; 0 if only the tools and system prompt */
    int64_t used_at;
    int64_t requests_since;
};

/** The provider looks about 20 blocks back for an entry. Two prompts and this many requests fill those. */
enum { LOOKBACK_REQUESTS = 4 };

/** What the provider holds of one conversation or subagent, as its last response showed. */
struct cache {
    const char *model; /* each model has its own cache; unset before the first response */
    int64_t tokens;    /* the size of the context, the last answer included */
    int64_t used_at;
    int64_t lifetime_ms;       /* 0 until a write has shown it */
    int64_t set_lifetime_ms;   /* by the user, which beats that; it is not kept between events */
    struct left_cache left[2]; /* the latest first */
};

void cache_note_response(struct cache *cache, const char *model, const struct usage *usage, int64_t at);

/** A compaction replaces the messages, so only the tools and system prompt stay cached. */
void cache_note_compaction(struct cache *cache, int64_t at);

/** Takes over what a transcript has `recorded` if that is of a later response, but for the user's lifetime.
 */
void cache_catch_up(struct cache *cache, const struct cache *recorded);

int64_t cache_expires_at(const struct cache *cache);
bool cache_is_warm(const struct cache *cache, int64_t now);

bool cache_is_warm_for(const struct cache *cache, const char *model, int64_t now);

/** How much a request to `model` would read. `prefix` is the size of the conversation's first request. */
int64_t cache_readable(const struct cache *cache, const char *model, int64_t prefix, int64_t now);

/** What the user has set, or else what a write has shown; 0 if neither. */
int64_t cache_known_lifetime_ms(const struct cache *cache);

/** An unknown lifetime counts as the longer one: a wrong "cold" is what costs money. */
int64_t cache_lifetime_ms(const struct cache *cache);

/** How long before its end a cache counts as about to go cold. */
int64_t cache_last_minutes_ms(int64_t lifetime_ms);

/** A prompt of `tokens`, of which `read` are in the cache and the rest are written to it. */
struct usage cache_usage(int64_t tokens, int64_t read, int64_t lifetime_ms);

#endif
