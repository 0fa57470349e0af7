#include "money/usage.h"

#include "base/clock.h"

static int64_t tokens(struct json value) {
    int64_t count = json_integer(value, 0);
    return count > 0 ? count : 0;
}

struct usage usage_from_json(struct json object) {
    enum { INPUT, OUTPUT, READ, WRITE, WRITE_1H, LIFETIMES, SERVER_TOOLS, SPEED, PLACE, KEYS };
    static const char *const keys[KEYS] = {
        [INPUT] = "input_tokens",
        [OUTPUT] = "output_tokens",
        [READ] = "cache_read_input_tokens",
        [WRITE] = "cache_creation_input_tokens",
        [WRITE_1H] = "ephemeral_1h_input_tokens",
        [LIFETIMES] = "cache_creation",
        [SERVER_TOOLS] = "server_tool_use",
        [SPEED] = "speed",
        [PLACE] = "inference_geo",
    };
    struct json found[KEYS];
    json_get_all(object, keys, found, KEYS);
    int64_t written = tokens(found[WRITE]);
    int64_t hour =
        tokens(found[LIFETIMES].span.len ? json_get(found[LIFETIMES], keys[WRITE_1H]) : found[WRITE_1H]);
    hour = hour < written ? hour : written;
    return (struct usage){
        .input = tokens(found[INPUT]),
        .output = tokens(found[OUTPUT]),
        .cache_read = tokens(found[READ]),
        .write_5m = written - hour,
        .write_1h = hour,
        .web_searches = tokens(json_get(found[SERVER_TOOLS], "web_search_requests")),
        .fast = json_is(found[SPEED], "fast"),
        .us_only = json_is(found[PLACE], "us"),
    };
}

struct usage usage_from_chat_json(struct json object) {
    int64_t prompt = tokens(json_get(object, "prompt_tokens"));
    int64_t cached = tokens(json_get(json_get(object, "prompt_tokens_details"), "cached_tokens"));
    cached = cached < prompt ? cached : prompt;
    return (struct usage){prompt - cached, tokens(json_get(object, "completion_tokens")),
                          .cache_read = cached};
}

int64_t usage_tokens_in(size_t bytes) {
    enum { BYTES_PER_TOKEN = 3 };
    return (int64_t)(bytes / BYTES_PER_TOKEN);
}

int64_t usage_prompt_tokens(const struct usage *usage) {
    return usage->input + usage->cache_read + usage->write_5m + usage->write_1h;
}

int64_t usage_cache_lifetime_ms(const struct usage *usage) {
    if (usage->write_1h)
        return HOUR_MS;
    return usage->write_5m ? 5 * MINUTE_MS : 0;
}
