#include "base/json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* ---- Checking ---- */

struct checker {
    const char *at;
    const char *end;
    const char *problem;
};

static bool reject(struct checker *c, const char *problem) {
    c->problem = c->at == c->end ? "the text ends too early" : problem;
    return false;
}

static const char *after_space(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
        at++;
    return at;
}

static bool take(struct checker *c, char wanted) {
    if (c->at == c->end || *c->at != wanted)
        return false;
    c->at++;
    return true;
}

static bool take_after_space(struct checker *c, char wanted) {
    c->at = after_space(c->at, c->end);
    return take(c, wanted);
}

/* Long strings are most of what hosts send, so plain bytes are passed over 16 at a time. */
static const char *after_plain_bytes(const char *at, const char *end) {
    typedef unsigned char bytes16 __attribute__((vector_size(16)));
    for (; end - at >= 16; at += 16) {
        bytes16 block;
        memcpy(&block, at, sizeof(block));
        bytes16 special = (bytes16)((block == '"') | (block == '\\') | (block < ' '));
        uint64_t halves[2];
        memcpy(halves, &special, sizeof(halves));
        _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the first byte must be the lowest");
        if (halves[0])
            return at + __builtin_ctzll(halves[0]) / 8;
        if (halves[1])
            return at + 8 + __builtin_ctzll(halves[1]) / 8;
    }
    while (at < end && *at != '"' && *at != '\\' && (unsigned char)*at >= ' ')
        at++;
    return at;
}

/* The byte that a backslash and `letter` stand for, or 0. */
static char unescaped(char letter) {
    static const char bytes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return bytes[(unsigned char)letter];
}

/* The opening quote has been taken. */
static bool check_string(struct checker *c) {
    for (;;) {
        c->at = after_plain_bytes(c->at, c->end);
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

static bool take_word(struct checker *c, const char *word) {
    if (!str_starts_with((struct str){c->at, (size_t)(c->end - c->at)}, word))
        return false;
    c->at += strlen(word);
    return true;
}

static bool check_value(struct checker *c, int depth);

/* The opening bracket has been taken. */
static bool check_container(struct checker *c, char closer, int depth) {
    if (depth > JSON_MAX_DEPTH) {
        c->problem = "nested more than 512 levels deep";
        return false;
    }
    if (take_after_space(c, closer))
        return true;
    do {
        if (closer == '}') {
            if (!take_after_space(c, '"'))
                return reject(c, "expected a key in double quotes");
            if (!check_string(c))
                return false;
            if (!take_after_space(c, ':'))
                return reject(c, "expected ':' after the key");
        }
        if (!check_value(c, depth))
            return false;
    } while (take_after_space(c, ','));
    return take(c, closer) || reject(c, closer == '}' ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool check_value(struct checker *c, int depth) {
    if (take_after_space(c, '"'))
        return check_string(c);
    if (take(c, '{'))
        return check_container(c, '}', depth + 1);
    if (take(c, '['))
        return check_container(c, ']', depth + 1);
    if (c->at < c->end && (*c->at == '-' || isdigit((unsigned char)*c->at)))
        return check_number(c);
    return take_word(c, "true") || take_word(c, "false") || take_word(c, "null") ||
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
    *root = (struct json){0};
    if (!text.ptr)
        text = STR("");
    const char *end = text.ptr + text.len;
    const char *start = after_space(text.ptr, end);
    struct checker c = {.at = start, .end = end};
    if (check_value(&c, 0)) {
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

/* Returns the end of the string that opens at `at`, or `end` if it never closes. */
static const char *after_string(const char *at, const char *end) {
    const char *open = at;
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1)))) {
        const char *backslashes = at;
        while (backslashes > open && backslashes[-1] == '\\')
            backslashes--;
        if ((at - backslashes) % 2 == 0)
            return at + 1;
    }
    return end;
}

static size_t comment_length(struct str rest) {
    if (str_starts_with(rest, "//"))
        return str_cut(&rest, '\n').len;
    if (!str_starts_with(rest, "/*"))
        return 0;
    size_t len = str_find(str_skip(rest, 2), STR("*/")) + 4;
    return len <= rest.len ? len : 0;
}

int json_parse_relaxed(struct arena *arena, struct str text, struct str *copy, struct json *root,
                       struct error *err) {
    char *bytes = arena_copy(arena, text);
    *copy = (struct str){bytes, text.len};
    memset(bytes, ' ', text.len - str_without_bom(text).len);

    char *last = NULL; /* the last byte that was neither space nor comment */
    bool comma_follows_value = false;
    for (size_t i = 0; i < text.len; i++) {
        size_t comment = bytes[i] == '/' ? comment_length(str_skip(text, i)) : 0;
        for (size_t k = i; k < i + comment; k++)
            bytes[k] = bytes[k] == '\n' ? '\n' : ' ';
        if (isspace((unsigned char)bytes[i]))
            continue;
        if ((bytes[i] == '}' || bytes[i] == ']') && comma_follows_value)
            *last = JSON_TRAILING_COMMA;
        comma_follows_value = bytes[i] == ',' && last && !strchr("{[,:", *last);
        if (bytes[i] == '"')
            i = (size_t)(after_string(bytes + i, bytes + text.len) - bytes) - 1;
        last = bytes + i;
    }
    *root = (struct json){0};
    return last ? json_parse(*copy, root, err) : 0;
}

/* ---- Walking text that has been checked ---- */

enum json_type json_type(struct json value) {
    if (value.span.len == 0)
        return JSON_ABSENT;
    switch (value.span.ptr[0]) {
    case '"':
        return JSON_STRING;
    case '{':
        return JSON_OBJECT;
    case '[':
        return JSON_ARRAY;
    case 'n':
        return JSON_NULL;
    case 't':
    case 'f':
        return JSON_BOOL;
    default:
        return JSON_NUMBER;
    }
}

static const char *after_value(const char *at, const char *end) {
    if (*at != '"' && *at != '{' && *at != '[') {
        while (at < end && *at != ',' && *at > ' ')
            at++;
        return at;
    }
    int depth = 0;
    do {
        depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
        at = *at == '"' ? after_string(at, end) : at + 1;
    } while (depth > 0);
    return at;
}

/* Takes one value, and the ':' or ',' after it. */
static struct json take_value(struct str *rest) {
    const char *end = rest->ptr + rest->len;
    const char *start = after_space(rest->ptr, end);
    const char *stop = start < end ? after_value(start, end) : end;
    *rest = str_skip(*rest, (size_t)(after_space(stop, end) - rest->ptr) + 1);
    return (struct json){{start, (size_t)(stop - start)}};
}

static struct str inside(struct json value) {
    return str_slice(value.span, 1, value.span.len - 1);
}

struct json_cursor json_walk(struct json container) {
    enum json_type type = json_type(container);
    if (type != JSON_OBJECT && type != JSON_ARRAY)
        return (struct json_cursor){0};
    return (struct json_cursor){.rest = inside(container), .in_object = type == JSON_OBJECT};
}

bool json_next(struct json_cursor *cursor) {
    if (cursor->rest.len == 0)
        return false;
    if (cursor->in_object)
        cursor->key = take_value(&cursor->rest);
    cursor->value = take_value(&cursor->rest);
    return cursor->value.span.len > 0;
}

void json_get_all(struct json object, const char *const *keys, struct json *values, size_t count) {
    memset(values, 0, count * sizeof(*values));
    for (struct json_cursor member = json_walk(object); member.in_object && json_next(&member);) {
        int index = json_index(member.key, keys, count);
        if (index >= 0)
            values[index] = member.value;
    }
}

struct json json_get(struct json object, const char *key) {
    struct json value;
    json_get_all(object, &key, &value, 1);
    return value;
}

/* ---- Values ---- */

static int32_t hex4(const char *digits) {
    char text[5] = {digits[0], digits[1], digits[2], digits[3], '\0'};
    return (int32_t)strtol(text, NULL, 16);
}

/* `rest` begins after a "\u". */
static int32_t take_code_point(struct str *rest) {
    int32_t unit = hex4(rest->ptr);
    *rest = str_skip(*rest, 4);
    if (unit < 0xD800 || unit > 0xDFFF)
        return unit;
    int32_t low = unit < 0xDC00 && str_starts_with(*rest, "\\u") ? hex4(rest->ptr + 2) : 0;
    if (low < 0xDC00 || low > 0xDFFF)
        return 0xFFFD;
    *rest = str_skip(*rest, 6);
    return 0x10000 + ((unit - 0xD800) << 10) + (low - 0xDC00);
}

/* Writes the text, which is never longer than its spelling, and returns its length. */
static size_t decode(struct str rest, char *out) {
    size_t len = 0;
    while (rest.len) {
        struct str plain = str_cut(&rest, '\\');
        memcpy(out + len, plain.ptr, plain.len);
        len += plain.len;
        if (rest.len == 0)
            break;
        char letter = rest.ptr[0];
        rest = str_skip(rest, 1);
        if (letter == 'u')
            len += (size_t)utf8proc_encode_char(take_code_point(&rest), (utf8proc_uint8_t *)out + len);
        else
            out[len++] = unescaped(letter);
    }
    return len;
}

void json_add_text(struct buf *out, struct json value) {
    if (json_type(value) == JSON_STRING)
        buf_advance(out, decode(inside(value), buf_reserve(out, value.span.len)));
}

static bool has_escape(struct json string) {
    return memchr(string.span.ptr, '\\', string.span.len);
}

struct str json_text(struct arena *arena, struct json value) {
    if (json_type(value) != JSON_STRING)
        return (struct str){0};
    if (!has_escape(value))
        return inside(value);
    char *text = ARENA_NEW(arena, char, value.span.len);
    return (struct str){text, decode(inside(value), text)};
}

const char *json_string(struct arena *arena, struct json value) {
    return arena_copy(arena, json_text(arena, value));
}

int json_index(struct json value, const char *const *names, size_t count) {
    if (json_type(value) != JSON_STRING)
        return -1;
    if (!has_escape(value))
        return str_index(inside(value), names, count);
    struct buf text = {0};
    json_add_text(&text, value);
    int index = str_index(buf_str(&text), names, count);
    buf_free(&text);
    return index;
}

bool json_is(struct json value, const char *text) {
    return json_index(value, &text, 1) == 0;
}

double json_number(struct json value, double fallback) {
    if (json_type(value) != JSON_NUMBER)
        return fallback;
    struct buf text = {0};
    buf_add(&text, value.span);
    double number = strtod(text.ptr, NULL);
    buf_free(&text);
    return number;
}

int64_t json_integer(struct json value, int64_t fallback) {
    const double limit = 0x1p53;
    double number = json_number(value, NAN);
    return isnan(number) ? fallback : llround(fmax(-limit, fmin(limit, number)));
}

bool json_bool(struct json value, bool fallback) {
    return json_type(value) == JSON_BOOL ? value.span.ptr[0] == 't' : fallback;
}
