#ifndef FAREBOX_BASE_JSON_SYNTAX_H
#define FAREBOX_BASE_JSON_SYNTAX_H

/* What checking JSON and walking it have in common. */

#include <stdbool.h>

static inline bool is_json_space(char c) {
    return (unsigned char)c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');
}

static inline const char *after_space(const char *at, const char *end) {
    while (at < end && is_json_space(*at))
        at++;
    return at;
}

/** The byte that a backslash and `letter` stand for, or 0. */
static inline char unescaped(char letter) {
    static const char bytes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                    ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};
    return bytes[(unsigned char)letter];
}

#endif
