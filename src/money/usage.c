#include "money/usage.h"

#include "base/clock.h"

static int64_t tokens(struct json value) {
    int64_t count = json_integer(value, 0);
    return count > 0 ? count : 0;
}

static const struct json_want lifetimes[] = {WANT("ephemeral_1h_input_tokens", USAGE_WRITE_1H), {0}};
static const struct json_want server_tools[] = {WANT("web_search_requests", USAGE_SEARCHES), {0}};

const struct json_want usage_wants[] = {
    WANT("input_tokens", USAGE_INPUT),
    WANT("output_tokens", USAGE_OUTPUT),
    WANT("cache_read_input_tokens", USAGE_READ),
    WANT("cache_creation_input_tokens", USAGE_WRITE),
    WANT("ephemeral_1h_input_tokens", USAGE_WRITE_1H),
    WANT_WITH("cache_creation", USAGE_LIFETIMES, lifetimes),
    WANT_WITH("server_tool_use", USAGE_SERVER_TOOLS, server_tools),
    WANT("speed", USAGE_SPEED),
    WANT("inference_geo", USAGE_PLACE),
    {0},
};

struct usage usage_from_json(struct json object) {
    struct json found[USAGE_SLOTS] = {0};
    struct error checked_already;
    if (json_type(object) == JSON_OBJECT)
        json_parse_picking(object.span, usage_wants, found, &object, &checked_already);
    return usage_from_picked(found);
}

struct usage usage_from_picked(const struct json *found) {
    int64_t written = tokens(found[USAGE_WRITE]);
    int64_t hour = tokens(found[USAGE_WRITE_1H]);
    hour = hour < written ? hour : written;
    return (struct usage){
        .input = tokens(found[USAGE_INPUT]),
        .output = tokens(found[USAGE_OUTPUT]),
        .cache_read = tokens(found[USAGE_READ]),
        .write_5m = written - hour,
        .write_1h = hour,
        .web_searches = tokens(found[USAGE_SEARCHES]),
        .fast = json_is(found[USAGE_SPEED], "fast"),
        .us_only = json_is(found[USAGE_PLACE], "us"),
    };
}

bool usage_is_sound(const struct json *found) {
    bool sound = true;
    for (int slot = USAGE_INPUT; slot <= USAGE_WRITE_1H; slot++)
        sound &= !found[slot].span.len || json_type(found[slot]) == JSON_NULL ||
                 (uint64_t)json_integer(found[slot], -1) <= UINT32_MAX;
    return sound;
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

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

void usage_take_largest(struct usage *usage, const struct usage *other) {
    int64_t written = larger(usage->write_5m + usage->write_1h, other->write_5m + other->write_1h);
    usage->input = larger(usage->input, other->input);
    usage->output = larger(usage->output, other->output);
    usage->cache_read = larger(usage->cache_read, other->cache_read);
    usage->write_1h = larger(usage->write_1h, other->write_1h);
    usage->write_5m = written - usage->write_1h;
    usage->web_searches = larger(usage->web_searches, other->web_searches);
    usage->fast |= other->fast;
    usage->us_only |= other->us_only;
}

bool usage_equal(const struct usage *a, const struct usage *b) {
    return a->input == b->input && a->output == b->output && a->cache_read == b->cache_read &&
           a->write_5m == b->write_5m && a->write_1h == b->write_1h && a->web_searches == b->web_searches &&
           a->fast == b->fast && a->us_only == b->us_only;
}

int64_t usage_prompt_tokens(const struct usage *usage) {
    return usage->input + usage->cache_read + usage->write_5m + usage->write_1h;
}

int64_t usage_cache_lifetime_ms(const struct usage *usage) {
    if (usage->write_1h)
        return HOUR_MS;
    return usage->write_5m ? 5 * MINUTE_MS : 0;
}
