#ifndef FAREBOX_GUARD_CHANGE_H
#define FAREBOX_GUARD_CHANGE_H

#include "base/memory.h"

/* What an agent is about to do, the same for every tool and host. */

enum change_kind { CHANGE_EDIT, CHANGE_CREATE, CHANGE_DELETE, CHANGE_COMMAND };

struct change {
    enum change_kind kind;
    /** The file, or the folder that a command starts in. Absolute, with no "." or "..". */
    const char *path;
    /** A file's text, or a command line in `after`. Line ends may be CRLF. */
    struct str before;
    struct str after;
    bool partial;       /* the texts are only the part that is replaced, and may start anywhere in a line */
    const char *syntax; /* an extension, such as "py", where the path's own does not tell */
};

/** The whole lines that lie between what the two texts start and end with alike. */
struct change_lines {
    struct str removed;
    struct str added;
    int64_t first; /* the number of the first, from 1 */
};

struct change_lines change_lines(const struct change *change);

#endif
