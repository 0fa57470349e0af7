#ifndef FAREBOX_BASE_JSON_SYNTAX_H
#define FAREBOX_BASE_JSON_SYNTAX_H

/* What checking JSON and walking it have in common. */

static inline const char *after_space(const char *at, const char *end) {
    while (at < end && (unsigned char)*at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t'))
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
