#include "host/claude/claude.h"

#include "base/clock.h"
#include "base/json_file.h"

#include <math.h>

struct host_gauge claude_read_gauge(struct arena *arena, struct json payload, struct event *event) {
    event->session = json_string(arena, json_get(payload, "session_id"));
    event->transcript = json_string(arena, json_get(payload, "transcript_path"));
    event->folder = json_string(arena, json_get(payload, "cwd"));
    event->model = json_string(arena, json_at(payload, JSON_PATH("model", "id")));
    event->effort = effort_from_json(json_at(payload, JSON_PATH("effort", "level")));

    struct json context = json_get(payload, "context_window");
    struct json cache = json_get(payload, "prompt_cache");
    struct json limits = json_get(payload, "rate_limits");
    /* In older versions total_input_tokens is the whole session's. */
    struct usage last = usage_from_json(json_get(context, "current_usage"));
    struct host_gauge gauge = {
        .prompt = json_string(arena, json_get(payload, "prompt_id")),
        .total_usd = json_number(json_at(payload, JSON_PATH("cost", "total_cost_usd")), NAN),
        .context_tokens = usage_prompt_tokens(&last),
        .context_percent = json_number(json_get(context, "used_percentage"), NAN),
        .cache_expires_at = json_integer(json_get(cache, "expires_at"), 0) * SECOND_MS,
        .five_hour_percent = json_number(json_at(limits, JSON_PATH("five_hour", "used_percentage")), NAN),
        .seven_day_percent = json_number(json_at(limits, JSON_PATH("seven_day", "used_percentage")), NAN),
    };
    if (json_type(json_get(cache, "ttl")) == JSON_STRING)
        gauge.cache_lifetime_ms = json_is(json_get(cache, "ttl"), "1h") ? HOUR_MS : 5 * MINUTE_MS;
    if (!json_bool(json_get(cache, "warm"), true) &&
        (!gauge.cache_expires_at || gauge.cache_expires_at > event->at))
        gauge.cache_expires_at = event->at;
    return gauge;
}

struct host_gauge claude_read_facts(struct json facts) {
    struct json context = json_get(facts, "context");
    struct host_gauge gauge = {
        .total_usd = json_number(json_at(facts, JSON_PATH("cost", "usd")), NAN),
        .context_tokens = json_integer(json_get(context, "tokens"), 0),
        .context_percent = json_number(json_get(context, "percent"), NAN),
        .window_tokens = json_integer(json_get(context, "window"), 0),
        .compacts_at = json_integer(json_at(context, JSON_PATH("breakdown", "autoCompactThreshold")), 0),
        .five_hour_percent = NAN,
        .seven_day_percent = NAN,
    };
    for (struct json_cursor limit = json_walk(json_get(facts, "rateLimits")); json_next(&limit);) {
        double used = json_number(json_get(limit.value, "percentUsed"), NAN);
        if (json_is(json_get(limit.value, "kind"), "five_hour"))
            gauge.five_hour_percent = used;
        else if (json_is(json_get(limit.value, "kind"), "seven_day"))
            gauge.seven_day_percent = used;
    }
    return gauge;
}
