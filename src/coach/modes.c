#include "coach/modes.h"

#include "base/clock.h"

const char *const cold_guard_names[COLD_GUARD_COUNT] = {"refuse", "warn", "off"};
const char *const ttl_names[TTL_COUNT] = {"auto", "5", "60"};

int64_t ttl_lifetime_ms(enum ttl ttl, int64_t detected_ms) {
    if (ttl == TTL_AUTO)
        return detected_ms;
    return ttl == TTL_5 ? 5 * MINUTE_MS : HOUR_MS;
}
