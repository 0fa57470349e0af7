#ifndef FAREBOX_GUARD_RULE_EDIT_H
#define FAREBOX_GUARD_RULE_EDIT_H

#include "guard/rule/ban.h"
#include "guard/shell.h"

/** One side of a change to a file. */
struct version {
    struct str text;
    struct str changed;         /* the whole lines of it that the other side does not start or end with */
    const uint8_t *zones;       /* worked out when first needed */
    struct shell_script script; /* empty unless it is a shell script */
};

struct edit {
    struct arena *arena;
    const struct change *change;
    const struct language *language;
    struct version before;
    struct version after;
};

struct edit edit_of(struct arena *arena, const struct change *change);

/**
 * Whether a ban on code or an import matches more often after the edit than before. `line` is then that of
 * a new match, counted in the text after.
 */
bool edit_adds(struct edit *edit, const struct ban *ban, int64_t *line);

#endif
