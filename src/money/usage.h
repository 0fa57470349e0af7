#ifndef FAREBOX_MONEY_USAGE_H
#define FAREBOX_MONEY_USAGE_H

#include "base/json.h"

/** What one request used. `input` counts only the tokens that were neither read nor written to the cache. */
struct usage {
    int64_t input;
    int64_t output;
    int64_t cache_read;
    int64_t write_5m;
    int64_t write_1h;
    int64_t web_searches;
    bool fast;
    bool us_only;
    bool is_sum; /* of many requests, whose own sizes the host did not keep */
};

/** Usage with a host's own figure for it, or 0. */
struct outlay {
    struct usage usage;
    double usd;
};

/** A count of tokens: 0 for anything but a positive number. */
int64_t usage_count(struct json value);

/** Reads the `usage` of the Messages API, with the cache lifetimes nested or flat. */
struct usage usage_from_json(struct json object);

/* The same in two steps, for a reader that picks these slots out of a larger line. */
enum {
    USAGE_INPUT,
    USAGE_OUTPUT,
    USAGE_READ,
    USAGE_WRITE,
    USAGE_WRITE_1H,
    USAGE_LIFETIMES,
    USAGE_SERVER_TOOLS,
    USAGE_SEARCHES,
    USAGE_SPEED,
    USAGE_PLACE,
    USAGE_SLOTS
};
extern const struct json_want usage_wants[];
struct usage usage_from_picked(const struct json *found);
/** Whether each count is a number that a request could have, or is missing or null. */
bool usage_is_sound(const struct json *found);
bool usage_counts_are_sound(const struct json *found, size_t count);

/** The same for an OpenAI-style chat completion. */
struct usage usage_from_chat_json(struct json object);

/** A guess from the size of a text. It is high for prose, and about right for code and logs. */
int64_t usage_tokens_in(size_t bytes);

/** Two sightings of one response: hosts repeat it with the output still growing, or with zeros. */
void usage_take_largest(struct usage *usage, const struct usage *other);

bool usage_equal(const struct usage *a, const struct usage *b);

int64_t usage_prompt_tokens(const struct usage *usage);

/** How long the cache lives, as this request's writes show it; 0 if it wrote nothing. */
int64_t usage_cache_lifetime_ms(const struct usage *usage);

#endif
