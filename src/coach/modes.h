#ifndef FAREBOX_COACH_MODES_H
#define FAREBOX_COACH_MODES_H

#include "base/json.h"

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

/** The lifetime that the user has set, or else `detected_ms`. */
int64_t ttl_lifetime_ms(enum ttl ttl, int64_t detected_ms);

#endif
