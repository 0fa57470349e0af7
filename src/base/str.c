#include "base/str.h"

#include <string.h>

struct str str_from(const char *text) {
    return (struct str){text, text ? strlen(text) : 0};
}

bool same_text(const char *a, const char *b) {
    return str_is(str_from(a), b);
}

bool str_equal(struct str a, struct str b) {
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

bool str_is(struct str s, const char *text) {
    return str_equal(s, str_from(text));
}

bool str_starts_with(struct str s, const char *prefix) {
    return str_is(str_slice(s, 0, strlen(prefix)), prefix);
}

bool str_ends_with(struct str s, const char *suffix) {
    size_t len = strlen(suffix);
    return s.len >= len && str_is(str_skip(s, s.len - len), suffix);
}

struct str str_without_bom(struct str s) {
    return str_starts_with(s, "\xEF\xBB\xBF") ? str_skip(s, 3) : s;
}

bool str_is_utf16(struct str s) {
    return str_starts_with(s, "\xFF\xFE") || str_starts_with(s, "\xFE\xFF") ||
           (s.len >= 2 && !s.ptr[0] != !s.ptr[1]);
}

size_t str_find(struct str s, struct str needle) {
    const char *found = s.len && needle.len ? memmem(s.ptr, s.len, needle.ptr, needle.len) : NULL;
    return found ? (size_t)(found - s.ptr) : s.len;
}

bool str_contains(struct str s, const char *needle) {
    return str_find(s, str_from(needle)) < s.len;
}

struct str str_slice(struct str s, size_t from, size_t to) {
    to = to < s.len ? to : s.len;
    from = from < to ? from : to;
    return (struct str){from ? s.ptr + from : s.ptr, to - from};
}

struct str str_skip(struct str s, size_t count) {
    return str_slice(s, count, s.len);
}

static bool is_space(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

struct str str_trim(struct str s) {
    size_t from = 0;
    size_t to = s.len;
    while (from < to && is_space(s.ptr[from]))
        from++;
    while (to > from && is_space(s.ptr[to - 1]))
        to--;
    return str_slice(s, from, to);
}

struct str str_cut(struct str *rest, char separator) {
    const char *found = rest->len ? memchr(rest->ptr, separator, rest->len) : NULL;
    size_t at = found ? (size_t)(found - rest->ptr) : rest->len;
    struct str before = str_slice(*rest, 0, at);
    *rest = str_skip(*rest, at + 1);
    return before;
}

enum { MAX_CONTINUATION_BYTES = 3 };

static bool continues_character(char c) {
    return ((unsigned char)c & 0xC0) == 0x80;
}

struct str str_cut_last(struct str *rest, char separator) {
    size_t start = rest->len;
    while (start && rest->ptr[start - 1] != separator)
        start--;
    struct str last = str_skip(*rest, start);
    rest->len = start ? start - 1 : 0;
    return last;
}

struct str str_head(struct str s, size_t count) {
    size_t at = 0;
    for (; at < s.len && count > 0; count--) {
        at++;
        for (int i = 0; i < MAX_CONTINUATION_BYTES && at < s.len && continues_character(s.ptr[at]); i++)
            at++;
    }
    return str_slice(s, 0, at);
}

struct str str_tail(struct str s, size_t count) {
    size_t at = s.len;
    for (; at > 0 && count > 0; count--) {
        at--;
        for (int i = 0; i < MAX_CONTINUATION_BYTES && at > 0 && continues_character(s.ptr[at]); i++)
            at--;
    }
    return str_skip(s, at);
}

int str_index(struct str s, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && (s.len == 0 || s.ptr[0] == names[i][0]) && str_is(s, names[i]))
            return (int)i;
    }
    return -1;
}

uint64_t str_hash(struct str s) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < s.len; i++)
        hash = (hash ^ (unsigned char)s.ptr[i]) * 0x100000001B3U;
    return hash;
}

static uint64_t mixed(uint64_t x) {
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U;
    x = (x ^ (x >> 32)) * 0xD6E8FEB86659FD93U;
    return x ^ (x >> 32);
}

uint64_t str_mix(uint64_t seed, struct str s) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored hashes must not depend on the machine");
    uint64_t hash = mixed(seed + s.len + 1);
    size_t at = 0;
    uint64_t word = 0;
    for (; at + sizeof(word) <= s.len; at += sizeof(word)) {
        memcpy(&word, s.ptr + at, sizeof(word));
        hash = mixed(hash ^ word);
    }
    for (word = 0; at < s.len; at++)
        word = word << 8 | (unsigned char)s.ptr[at];
    return mixed(hash ^ word);
}
