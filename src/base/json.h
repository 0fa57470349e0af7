#ifndef FAREBOX_BASE_JSON_H
#define FAREBOX_BASE_JSON_H

#include "base/buf.h"
#include "base/error.h"

/*
 * The JSON reader. json_parse checks a document once; values are then spans of its text, so nothing
 * is copied or allocated. Asking for what is not there gives an absent value, never an error, so
 * look-ups chain. As in JavaScript, the last of two equal keys wins and lone surrogates are accepted.
 */

enum { JSON_MAX_DEPTH = 512, JSON_TRAILING_COMMA = '\t', JSON_LINE_COMMENT = '\r' };

#define JSON_TOO_DEEP "nested more than 512 levels deep"

enum json_type { JSON_ABSENT, JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT };

/** A checked value, as it is spelled. Zeroed means absent. */
struct json {
    struct str span;
};

/** An error reads "line L, column C: what is wrong". */
int json_parse(struct str text, struct json *root, struct error *err);

/** A member to pick out while checking, and those to pick out of it. A NULL key ends a list. */
struct json_want {
    const char *key;
    size_t len;
    size_t slot;
    const struct json_want *inner;
};

#define WANT(key, slot) \
    { key, sizeof(key) - 1, slot, NULL }
#define WANT_WITH(key, slot, inner) \
    { key, sizeof(key) - 1, slot, inner }

/**
 * json_parse that also puts each wanted member in found[its slot], which must start zeroed, so that a
 * long line is passed over only once. Wants reach through arrays: the last item that has one gives it.
 */
int json_parse_picking(struct str text, const struct json_want *wants, struct json *found, struct json *root,
                       struct error *err);

/**
 * json_parse for a file that people edit: a byte-order mark, comments and trailing commas are fine,
 * and an empty file is an absent value. The values lie in `*copy`, whose offsets are those of `text`:
 * there each byte of a // comment is JSON_LINE_COMMENT, other comments are spaces, and each trailing comma
 * is JSON_TRAILING_COMMA.
 */
int json_parse_relaxed(struct arena *arena, struct str text, struct str *copy, struct json *root,
                       struct error *err);

/** Puts "line L, column C: " before the message, for the place `at` in `text`. */
void json_locate_error(struct error *err, struct str text, const char *at);

enum json_type json_type(struct json value);

/** Walks an object's members or an array's items. Any other value has none. */
struct json_cursor {
    struct json key; /* absent in an array */
    struct json value;
    struct str rest;
    bool in_object;
};
struct json_cursor json_walk(struct json container);
bool json_next(struct json_cursor *cursor);

struct json json_get(struct json object, const char *key);

/** Finds several members in one pass: values[i] becomes the member named keys[i]. */
void json_get_all(struct json object, const char *const *keys, struct json *values, size_t count);

/** Whether `value` is the string `text`, however it is escaped. */
bool json_is(struct json value, const char *text);

/** Returns the index of the string `value` among `names`, or -1. */
int json_index(struct json value, const char *const *names, size_t count);

/** A string's text, or empty for any other value. Lone surrogates become U+FFFD. */
struct str json_text(struct arena *arena, struct json value);
void json_add_text(struct buf *out, struct json value);

/** The same with a NUL after it. */
const char *json_string(struct arena *arena, struct json value);

/** Each returns `fallback` for a value of another type. Integers are rounded and clamped to 2^53. */
double json_number(struct json value, double fallback);
int64_t json_integer(struct json value, int64_t fallback);
bool json_bool(struct json value, bool fallback);

#endif
