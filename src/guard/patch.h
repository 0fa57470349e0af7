#ifndef FAREBOX_GUARD_PATCH_H
#define FAREBOX_GUARD_PATCH_H

#include "guard/change.h"

/* The "*** Begin Patch" format, in which OpenAI's models edit files. */

struct replacement {
    struct str old;
    struct str new;
    bool all;
};

struct patched_file {
    enum change_kind kind;
    const char *path;                /* as written */
    const char *moved_to;            /* or NULL */
    const struct replacement *hunks; /* each with its context; a new file has one */
    size_t count;
};

struct patch {
    const struct patched_file *files;
    size_t count;
};

/** `text` has LF line ends. Lines that belong to no file are passed over. */
struct patch patch_read(struct arena *arena, struct str text);

#endif
