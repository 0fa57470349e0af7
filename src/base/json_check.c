#include "base/json.h"

#include "base/json_scan.h"
#include "base/json_syntax.h"

#include <ctype.h>
#include <string.h>

/* Each check returns the place after what it checked, or NULL. That keeps the place in a register. */
struct checker {
    const char *end;
    const char *problem;
    const char *problem_at;
    struct json *found;
};

#define INLINED static inline __attribute__((always_inline))

static __attribute__((cold)) const char *reject(struct checker *c, const char *at, const char *problem) {
    c->problem = at == c->end ? "the text ends too early" : problem;
    c->problem_at = at;
    return NULL;
}

INLINED bool take(const struct checker *c, const char **at, char wanted) {
    if (*at == c->end || **at != wanted)
        return false;
    ++*at;
    return true;
}

INLINED bool take_after_space(const struct checker *c, const char **at, char wanted) {
    if (__builtin_expect(take(c, at, wanted), true))
        return true;
    *at = after_space(*at, c->end);
    return take(c, at, wanted);
}

static const char *check_rest_of_string(struct checker *c, const char *at) {
    for (;;) {
        at = pass_over_string(at, c->end);
        while (at < c->end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
            at++;
        if (take(c, &at, '"'))
            return at;
        if (!take(c, &at, '\\'))
            return reject(c, at, "a string holds a line break or control character; is a quote missing?");
        if (take(c, &at, 'u')) {
            for (int i = 0; i < 4; i++, at++) {
                if (at == c->end || !isxdigit((unsigned char)*at))
                    return reject(c, at, "\\u needs four hexadecimal digits");
            }
        } else if (at < c->end && unescaped(*at)) {
            at++;
        } else {
            return reject(c, at, "unknown escape; write a backslash as \\\\");
        }
    }
}

INLINED const char *check_digits(struct checker *c, const char *start) {
    const char *at = start;
    while (at < c->end && *at >= '0' && *at <= '9')
        at++;
    return at > start ? at : reject(c, at, "expected a digit");
}

INLINED const char *check_number(struct checker *c, const char *at) {
    take(c, &at, '-');
    if (!take(c, &at, '0'))
        at = check_digits(c, at);
    if (at && take(c, &at, '.'))
        at = check_digits(c, at);
    if (!at || (!take(c, &at, 'e') && !take(c, &at, 'E')))
        return at;
    if (!take(c, &at, '+'))
        take(c, &at, '-');
    return check_digits(c, at);
}

INLINED bool take_word(const struct checker *c, const char **at, struct str word) {
    if ((size_t)(c->end - *at) < word.len || memcmp(*at, word.ptr, word.len) != 0)
        return false;
    *at += word.len;
    return true;
}

/* Keys are too short to be worth a call. */
INLINED bool same_bytes(const char *a, const char *b, size_t len) {
    enum { WORD = 4 };
    if (len < WORD)
        return memcmp(a, b, len) == 0;
    for (size_t i = 0; i + WORD < len; i += WORD) {
        if (memcmp(a + i, b + i, WORD) != 0)
            return false;
    }
    return memcmp(a + len - WORD, b + len - WORD, WORD) == 0;
}

INLINED const struct json_want *wanted(const struct json_want *wants, struct json key, bool may_be_escaped) {
    size_t len = key.span.len - 2;
    for (const struct json_want *want = wants; want->key; want++) {
        if (want->len == len && same_bytes(want->key, key.span.ptr + 1, len))
            return want;
    }
    for (const struct json_want *want = wants; may_be_escaped && want->key; want++) {
        if (json_is(key, want->key))
            return want;
    }
    return NULL;
}

static void forget(struct json *found, const struct json_want *wants) {
    for (; wants && wants->key; wants++) {
        found[wants->slot] = (struct json){0};
        forget(found, wants->inner);
    }
}

static const char *check_object(struct checker *c, const char *at, int depth, const struct json_want *wants);
static const char *check_array(struct checker *c, const char *at, int depth, const struct json_want *wants);

INLINED const char *check_value(struct checker *c, const char *at, int depth, const struct json_want *wants) {
    if (take_after_space(c, &at, '"')) {
        at = pass_over_short_string(at, c->end);
        return take(c, &at, '"') ? at : check_rest_of_string(c, at);
    }
    if (at < c->end && (*at == '-' || (*at >= '0' && *at <= '9')))
        return check_number(c, at);
    if (at < c->end && (*at == '{' || *at == '[')) {
        if (depth >= JSON_MAX_DEPTH)
            return reject(c, at, JSON_TOO_DEEP);
        return *at == '{' ? check_object(c, at + 1, depth + 1, wants)
                          : check_array(c, at + 1, depth + 1, wants);
    }
    bool is_word =
        take_word(c, &at, STR("false")) || take_word(c, &at, STR("null")) || take_word(c, &at, STR("true"));
    return is_word ? at : reject(c, at, "expected a JSON value");
}

INLINED const char *check_member(struct checker *c, const char *at, int depth,
                                 const struct json_want *wants) {
    if (!take_after_space(c, &at, '"'))
        return reject(c, at, "expected a key in double quotes");
    const char *start = at - 1;
    at = pass_over_short_string(at, c->end);
    bool plain = take(c, &at, '"');
    at = plain ? at : check_rest_of_string(c, at);
    if (!at)
        return NULL;
    const struct json_want *want =
        wants ? wanted(wants, (struct json){{start, (size_t)(at - start)}}, !plain) : NULL;
    if (!take_after_space(c, &at, ':'))
        return reject(c, at, "expected ':' after the key");
    if (!want)
        return check_value(c, at, depth, NULL);
    if (want->inner && c->found[want->slot].span.len) /* the last of two equal keys wins */
        forget(c->found, want->inner);
    start = after_space(at, c->end);
    at = check_value(c, start, depth, want->inner);
    c->found[want->slot].span = (struct str){start, at ? (size_t)(at - start) : 0};
    return at;
}

/* The opening bracket has been taken. */
INLINED const char *check_container(struct checker *c, const char *at, char closer, int depth,
                                    const struct json_want *wants) {
    if (take_after_space(c, &at, closer))
        return at;
    do {
        at = closer == '}' ? check_member(c, at, depth, wants) : check_value(c, at, depth, wants);
        if (!at)
            return NULL;
    } while (take_after_space(c, &at, ','));
    return take(c, &at, closer)
               ? at
               : reject(c, at, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
}

static const char *check_object(struct checker *c, const char *at, int depth, const struct json_want *wants) {
    return check_container(c, at, '}', depth, wants);
}

static const char *check_array(struct checker *c, const char *at, int depth, const struct json_want *wants) {
    return check_container(c, at, ']', depth, wants);
}

void json_locate_error(struct error *err, struct str text, const char *at) {
    size_t line = 1;
    size_t column = 1;
    for (const char *c = text.ptr; c < at; c++) {
        line += *c == '\n';
        column = *c == '\n' ? 1 : column + (((unsigned char)*c & 0xC0) != 0x80);
    }
    error_prefix(err, "line %zu, column %zu", line, column);
}

int json_parse(struct str text, struct json *root, struct error *err) {
    return json_parse_picking(text, NULL, NULL, root, err);
}

int json_parse_picking(struct str text, const struct json_want *wants, struct json *found, struct json *root,
                       struct error *err) {
    *root = (struct json){0};
    if (!text.ptr)
        text = STR("");
    const char *end = text.ptr + text.len;
    const char *start = after_space(text.ptr, end);
    struct checker c = {end, .found = found};
    const char *stop = check_value(&c, start, 0, wants);
    if (stop && after_space(stop, end) == end) {
        root->span = (struct str){start, (size_t)(stop - start)};
        return 0;
    }
    if (stop)
        reject(&c, after_space(stop, end), "more text follows the JSON value");
    struct str rest = {c.problem_at, (size_t)(end - c.problem_at)};
    if (str_starts_with(rest, "//") || str_starts_with(rest, "/*") || str_starts_with(rest, "#"))
        c.problem = "this comment is not valid JSON";
    error_set(err, "%s", str_is_utf16(text) ? NOT_UTF8 : c.problem);
    json_locate_error(err, text, c.problem_at);
    return -1;
}
