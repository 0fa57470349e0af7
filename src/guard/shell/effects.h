#ifndef FAREBOX_GUARD_SHELL_EFFECTS_H
#define FAREBOX_GUARD_SHELL_EFFECTS_H

#include "base/buf.h"
#include "guard/change.h"
#include "guard/shell/syntax.h"

/* What well-known programs do to files. */

/** Where a command's effects are noted. */
struct effects {
    struct arena *arena;
    struct buf *files; /* of struct change */
    const char *folder;
};

/**
 * The absolute path that `spelling` names from `folder`. One that starts with an unknown expansion is put
 * under the root, as in "/$TMP/x", since it could be anywhere. NULL if it is too long to be a path.
 */
const char *shell_path(struct arena *arena, const char *folder, const char *spelling);

/** Notes a change to one file, unless `spelling` names a device, a pipe or find's {}. */
void note_file(const struct effects *effects, enum change_kind kind, const char *spelling, struct str added);

/** Notes the files that the program in `words` changes when it reads `input`. */
void note_effects(const struct effects *effects, struct words words, struct str input);

/** What the program prints, where the line shows it: for echo, printf, cat and tee. Else nothing. */
struct str known_output(struct arena *arena, struct words words, struct str input);

#endif
