#ifndef FAREBOX_BASE_STR_H
#define FAREBOX_BASE_STR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** A view of bytes that someone else owns. It need not end in NUL; a zeroed one is empty. */
struct str {
    const char *ptr;
    size_t len;
};

#define STR(literal) ((struct str){"" literal, sizeof(literal) - 1})
/** The two arguments that "%.*s" takes. */
#define STR_ARG(s) (int)(s).len, (s).ptr ? (s).ptr : ""

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
/** -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/** NULL gives the empty string. */
struct str str_from(const char *text);

/** For C strings, where NULL and "" both mean "none". */
static inline bool is_set(const char *text) {
    return text && *text;
}
static inline const char *or_else(const char *text, const char *fallback) {
    return is_set(text) ? text : fallback;
}
bool same_text(const char *a, const char *b);

bool str_equal(struct str a, struct str b);
bool str_is(struct str s, const char *text);
bool str_starts_with(struct str s, const char *prefix);
bool str_ends_with(struct str s, const char *suffix);

/** Drops a UTF-8 byte-order mark from the start. */
struct str str_without_bom(struct str s);

/** Whether `s` starts as UTF-16 does. Such text is refused with NOT_UTF8, never converted. */
bool str_is_utf16(struct str s);
#define NOT_UTF8 "this is not UTF-8 text; save it as UTF-8"

/** Returns the offset of the first `needle`, or `s.len` if there is none. */
size_t str_find(struct str s, struct str needle);
bool str_contains(struct str s, const char *needle);

/** Bytes [from, to) of `s`, with both ends clamped to its length. */
struct str str_slice(struct str s, size_t from, size_t to);
struct str str_skip(struct str s, size_t count);
struct str str_trim(struct str s);

/** Returns what precedes the first `separator` and leaves what follows it in `rest`. */
struct str str_cut(struct str *rest, char separator);
/** The same from the end: returns what follows the last `separator`. */
struct str str_cut_last(struct str *rest, char separator);

/** The first or last `count` UTF-8 characters. The time taken does not depend on `s.len`. */
struct str str_head(struct str s, size_t count);
struct str str_tail(struct str s, size_t count);

/** Returns the index of `s` among `names`, or -1. NULL entries match nothing. */
int str_index(struct str s, const char *const *names, size_t count);

/** FNV-1a: for telling texts apart, not for security. */
uint64_t str_hash(struct str s);

/** A faster hash that goes on from `seed`, for ids made of several texts. The ledger stores these: never
 * change it. */
uint64_t str_mix(uint64_t seed, struct str s);

#endif
