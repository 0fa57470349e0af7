#ifndef FAREBOX_GUARD_RULE_SPELLING_H
#define FAREBOX_GUARD_RULE_SPELLING_H

#include "guard/rule/ban.h"

/* From code as a rule quotes it to a regular expression. Every repeat in one is bounded or possessive. */

enum usage {
    USAGE_ANY,
    USAGE_CALL,    /* an everyday word, which counts only as a function, method, macro or decorator */
    USAGE_BUILTIN, /* a function, and not a method of that name */
    USAGE_KEYWORD,
    USAGE_THROWN,
};

/** Spacing and quotes may differ, and `...` or `foo` stand for anything. `pattern` is NULL if it is too
 * vague. */
struct ban spelling_ban(struct arena *arena, struct str code, enum usage usage);

/** The ban on a key, or a key with its value, where it opens a line of front matter or YAML. */
struct ban spelling_setting(struct arena *arena, struct str setting);

/** Whether it is written in a comment, as `@ts-ignore` is. */
bool is_directive(struct str code);

/** Whether it is a statement, clause or type of SQL, which also counts inside strings. */
bool is_sql(struct str code);

/** Adds `text` to a regular expression, to be matched as it is. */
void spelling_add_literal(struct buf *regex, struct str text);

#endif
