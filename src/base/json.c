#include "base/json.h"

#include "base/json_syntax.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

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

/* More than `rest` has, for a comment that never closes. */
static size_t comment_length(struct str rest) {
    if (str_starts_with(rest, "//"))
        return str_cut(&rest, '\n').len;
    if (!str_starts_with(rest, "/*"))
        return 0;
    return str_find(str_skip(rest, 2), STR("*/")) + 4;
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
        if (comment > text.len - i)
            return json_parse(*copy, root, err); /* which refuses it, with its place */
        char blank = comment && bytes[i + 1] == '/' ? JSON_LINE_COMMENT : ' ';
        for (size_t k = i; k < i + comment; k++)
            if (bytes[k] != '\n')
                bytes[k] = blank;
        if (is_json_space(bytes[i]))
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
    enum { EXACT_DIGITS = 15 };
    int64_t plain = 0;
    size_t digits = 0;
    for (; digits < value.span.len && digits < EXACT_DIGITS && value.span.ptr[digits] >= '0' &&
           value.span.ptr[digits] <= '9';
         digits++)
        plain = 10 * plain + (value.span.ptr[digits] - '0');
    if (digits == value.span.len)
        return digits ? plain : fallback;
    const double limit = 0x1p53;
    double number = json_number(value, NAN);
    return isnan(number) ? fallback : llround(fmax(-limit, fmin(limit, number)));
}

bool json_bool(struct json value, bool fallback) {
    return json_type(value) == JSON_BOOL ? value.span.ptr[0] == 't' : fallback;
}
