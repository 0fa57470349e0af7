#ifndef FAREBOX_COACH_MODES_H
#define FAREBOX_COACH_MODES_H

#include "base/json.h"
#include "money/cache.h"

enum cold_guard { COLD_GUARD_REFUSE, COLD_GUARD_WARN, COLD_GUARD_OFF, COLD_GUARD_COUNT };
extern const char *const cold_guard_names[COLD_GUARD_COUNT];

enum ttl { TTL_AUTO, TTL_5, TTL_60, TTL_COUNT };
extern const char *const ttl_names[TTL_COUNT];

struct coach_settings {
    bool band;
    enum cold_guard cold_guard;
    enum ttl ttl;
    bool next_move;
    bool learn;
    struct json muted_topics; /* an object, by name */
    bool handoffs;
    bool auto_handoff;
};

/** Has the lifetime that the user has set, if any, beat the one that `cache` has shown. */
void ttl_impose(enum ttl ttl, struct cache *cache);

#endif
