#ifndef FAREBOX_GUARD_DIFF_H
#define FAREBOX_GUARD_DIFF_H

#include "base/error.h"
#include "guard/change.h"

/* What git says has changed, in the repository that holds a folder. */

struct diff {
    /**
     * With whole texts; none for a binary file, a link or a submodule. A rename deletes the old path and
     * creates the new one with the old text `before`, so that only what it adds counts.
     */
    const struct change *changes;
    size_t count;
};

/**
 * Reads the index against HEAD if `staged`; else `range`, which is as for `git diff`; or, if that is NULL,
 * the working tree and its untracked files against HEAD. Runs git at most six times.
 */
int diff_read(struct arena *arena, const char *folder, bool staged, const char *range, struct diff *diff,
              struct error *err);

#endif
