#include "coach/modes.h"

#include "base/clock.h"

const char *const cold_guard_names[COLD_GUARD_COUNT] = {"refuse", "warn", "off"};
const char *const ttl_names[TTL_COUNT] = {"auto", "5", "60"};

void ttl_impose(enum ttl ttl, struct cache *cache) {
    static const int64_t lifetimes_ms[TTL_COUNT] = {[TTL_5] = 5 * MINUTE_MS, [TTL_60] = HOUR_MS};
    cache->set_lifetime_ms = lifetimes_ms[ttl];
}
