#include "base/json.h"

#include "base/json_scan.h"
#include "base/json_syntax.h"

#include <ctype.h>
#include <string.h>

struct checker {
    const char *at;
    const char *end;
    const char *problem;
    struct json *found;
    size_t strings_with_escapes; /* or that were too long to tell at a glance */
};

static bool reject(struct checker *c, const char *problem) {
    c->problem = c->at == c->end ? "the text ends too early" : problem;
    return false;
}

static bool take(struct checker *c, char wanted) {
    if (c->at == c->end || *c->at != wanted)
        return false;
    c->at++;
    return true;
}

static inline bool take_after_space(struct checker *c, char wanted) {
    if (take(c, wanted))
        return true;
    c->at = after_space(c->at, c->end);
    return take(c, wanted);
}

static bool check_rest_of_string(struct checker *c) {
    c->strings_with_escapes++;
    for (;;) {
        c->at = pass_over_string(c->at, c->end);
        while (c->at < c->end && *c->at != '"' && *c->at != '\\' && (unsigned char)*c->at >= ' ')
            c->at++;
        if (take(c, '"'))
            return true;
        if (!take(c, '\\'))
            return reject(c, "a string holds a line break or control character; is a quote missing?");
        if (take(c, 'u')) {
            for (int i = 0; i < 4; i++, c->at++) {
                if (c->at == c->end || !isxdigit((unsigned char)*c->at))
                    return reject(c, "\\u needs four hexadecimal digits");
            }
        } else if (c->at < c->end && unescaped(*c->at)) {
            c->at++;
        } else {
            return reject(c, "unknown escape; write a backslash as \\\\");
        }
    }
}

/* The opening quote has been taken. */
static inline __attribute__((always_inline)) bool check_string(struct checker *c) {
    c->at = pass_over_short_string(c->at, c->end);
    return take(c, '"') || check_rest_of_string(c);
}

static bool check_digits(struct checker *c) {
    const char *start = c->at;
    while (c->at < c->end && *c->at >= '0' && *c->at <= '9')
        c->at++;
    return c->at > start || reject(c, "expected a digit");
}

static bool check_number(struct checker *c) {
    take(c, '-');
    if (!take(c, '0') && !check_digits(c))
        return false;
    if (take(c, '.') && !check_digits(c))
        return false;
    if (!take(c, 'e') && !take(c, 'E'))
        return true;
    if (!take(c, '+'))
        take(c, '-');
    return check_digits(c);
}

static inline bool take_word(struct checker *c, struct str word) {
    if ((size_t)(c->end - c->at) < word.len || memcmp(c->at, word.ptr, word.len) != 0)
        return false;
    c->at += word.len;
    return true;
}

static const struct json_want *wanted(const struct json_want *wants, struct json key, bool may_be_escaped) {
    size_t len = key.span.len - 2;
    for (const struct json_want *want = wants; want->key; want++) {
        if (want->len == len && want->key[0] == key.span.ptr[1] &&
            memcmp(want->key, key.span.ptr + 1, len) == 0)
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

static bool check_value(struct checker *c, int depth, const struct json_want *wants);

static bool check_member(struct checker *c, int depth, const struct json_want *wants) {
    if (!take_after_space(c, '"'))
        return reject(c, "expected a key in double quotes");
    const char *start = c->at - 1;
    size_t escaped_before = c->strings_with_escapes;
    if (!check_string(c))
        return false;
    const struct json_want *want = wants ? wanted(wants, (struct json){{start, (size_t)(c->at - start)}},
                                                  c->strings_with_escapes != escaped_before)
                                         : NULL;
    if (!take_after_space(c, ':'))
        return reject(c, "expected ':' after the key");
    if (!want)
        return check_value(c, depth, NULL);
    if (c->found[want->slot].span.len) /* the last of two equal keys wins */
        forget(c->found, want->inner);
    start = after_space(c->at, c->end);
    bool valid = check_value(c, depth, want->inner);
    c->found[want->slot].span = (struct str){start, (size_t)(c->at - start)};
    return valid;
}

/* The opening bracket has been taken. */
static bool check_container(struct checker *c, char closer, int depth, const struct json_want *wants) {
    if (depth > JSON_MAX_DEPTH) {
        c->problem = "nested more than 512 levels deep";
        return false;
    }
    if (take_after_space(c, closer))
        return true;
    do {
        if (!(closer == '}' ? check_member(c, depth, wants) : check_value(c, depth, wants)))
            return false;
    } while (take_after_space(c, ','));
    return take(c, closer) || reject(c, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool check_value(struct checker *c, int depth, const struct json_want *wants) {
    if (take_after_space(c, '"'))
        return check_string(c);
    if (take(c, '{'))
        return check_container(c, '}', depth + 1, wants);
    if (take(c, '['))
        return check_container(c, ']', depth + 1, wants);
    if (c->at < c->end && (*c->at == '-' || (*c->at >= '0' && *c->at <= '9')))
        return check_number(c);
    return take_word(c, STR("true")) || take_word(c, STR("false")) || take_word(c, STR("null")) ||
           reject(c, "expected a JSON value");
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
    struct checker c = {.at = start, .end = end, .found = found};
    if (check_value(&c, 0, wants)) {
        struct str span = {start, (size_t)(c.at - start)};
        c.at = after_space(c.at, end);
        if (c.at == end) {
            root->span = span;
            return 0;
        }
        c.problem = "more text follows the JSON value";
    }
    bool has_nul = memchr(text.ptr, '\0', text.len < 4 ? text.len : 4);
    error_set(err, "%s", has_nul ? "this is not UTF-8 text; save it as UTF-8" : c.problem);
    json_locate_error(err, text, c.at);
    return -1;
}
