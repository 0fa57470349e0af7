#ifndef FAREBOX_GUARD_RULE_LANGUAGE_H
#define FAREBOX_GUARD_RULE_LANGUAGE_H

#include "guard/rule/words.h"

/** Sets of these say where a ban holds. */
enum {
    IN_JS = 1 << 0,
    IN_TS = 1 << 1,
    IN_PYTHON = 1 << 2,
    IN_GO = 1 << 3,
    IN_RUST = 1 << 4,
    IN_C = 1 << 5,
    IN_JAVA = 1 << 6,
    IN_KOTLIN = 1 << 7,
    IN_CSHARP = 1 << 8,
    IN_SWIFT = 1 << 9,
    IN_RUBY = 1 << 10,
    IN_PHP = 1 << 11,
    IN_ELIXIR = 1 << 12,
    IN_DART = 1 << 13,
    IN_LUA = 1 << 14,
    IN_OTHER = 1 << 15,
    IN_SHELL = 1 << 16,
    IN_CSS = 1 << 17,
    IN_SQL = 1 << 18,
    IN_HTML = 1 << 19,
    IN_DOCKER = 1 << 20,
    IN_TERRAFORM = 1 << 21,
    IN_YAML = 1 << 22,
    IN_DATA = 1 << 23,
    IN_PROSE = 1 << 24,

    IN_SCRIPT = IN_JS | IN_TS,
    IN_PROGRAMS = IN_SHELL - 1,
    IN_CODE = IN_YAML - 1,
    IN_ANYTHING = 2 * IN_PROSE - 1,
};

/** What a byte of a file is part of. */
enum { ZONE_CODE = 1, ZONE_STRING = 2, ZONE_COMMENT = 4, ZONE_ANY = 7 };

struct language {
    uint32_t bit;
    const char *title;
    const char *names;        /* in a sentence */
    const char *extensions;   /* or whole file names */
    const char *line_comment; /* NULL if it has none */
    const char *comment_open;
    const char *comment_close;
    const char *quotes;
    const char *interpolation; /* what opens code inside a string, such as "${" */
};

/** `extension` may be NULL, and wins over the path's own. A file of no known language counts as prose. */
const struct language *language_of(struct str path, const char *extension);

bool is_known_extension(struct str extension);

/** Moves past the name of a language and returns its set, or returns 0. */
uint32_t language_take(struct words *words);

/** Adds "Python or Go". */
void languages_describe(struct buf *out, uint32_t set);

#endif
