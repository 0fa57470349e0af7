#ifndef FAREBOX_GUARD_RULE_BAN_H
#define FAREBOX_GUARD_RULE_BAN_H

#include "guard/rule/language.h"

/*
 * A ban is one thing that a rule forbids, and where. statement.c cuts a file into sentences, and
 * clause.c (by forms.h) and limit.c find what forbids in each. objects.c, thing.c and concept.c tell what is
 * named, terms.h and place.c where, and prohibition.c joins the two. read.c gathers the rules. breach.c holds
 * a change to them, through edit.c, size.c and invocation.c.
 */

enum ban_kind {
    BAN_CODE,    /* `pattern` is a regular expression, whose match must start in one of `zones` */
    BAN_IMPORT,  /* a module or package, which may end in a star; also as a dependency */
    BAN_COMMAND, /* command lines, one a line; see invocation.h. With `zones`, also in shell scripts */
    BAN_PATH,    /* globs, one a line, that `actions` must not be done to */
    BAN_FILE_LINES,
    BAN_FUNCTION_LINES,
    BAN_LINE_LENGTH,
    BAN_KINDS,
};

enum { ACTION_EDIT = 1, ACTION_CREATE = 2, ACTION_DELETE = 4, ACTION_COMMIT = 8, ACTION_READ = 16 };

struct scope {
    const char *within; /* globs in lower case, one a line; unset for everywhere */
    const char *except;
    uint32_t languages; /* 0 for any */
    bool is_guessed;    /* `within` is made from nouns, such as "handlers" */
    bool only_tests;
    bool not_tests;
    bool excusable;   /* a comment beside it that gives a reason lifts the ban */
    bool direct_only; /* a command may be run through a runner such as `uv run` */
};

struct ban {
    enum ban_kind kind;
    int64_t line;     /* that names it */
    const char *name; /* for people */
    const char *pattern;
    const char *needle;  /* text that every match has, so that most patterns are never compiled */
    const char *allowed; /* what the rule recommends or permits, one a line */
    const char *instead;
    const char
        *cues; /* if set, it holds only where one of these lines is in the path or close to the match */
    uint32_t zones;
    uint32_t actions;
    uint32_t limit;
    bool is_package; /* an import that no relative path can stand for */
    bool implied;    /* by choosing something else; a rule that names it comes first */
    struct scope scope;
};

/** To a buffer of bans, unless it has no pattern. */
static inline void ban_add(struct buf *bans, struct ban ban) {
    if (is_set(ban.pattern))
        buf_add(bans, (struct str){(const char *)&ban, sizeof ban});
}

/** `lines`, which may be unset, and one more. */
static inline const char *with_line(struct arena *arena, const char *lines, struct str line) {
    return arena_printf(arena, "%s%s%.*s", or_else(lines, ""), is_set(lines) ? "\n" : "", STR_ARG(line));
}

#endif
