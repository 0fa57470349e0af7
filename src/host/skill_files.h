#ifndef FAREBOX_HOST_SKILL_FILES_H
#define FAREBOX_HOST_SKILL_FILES_H

#include "base/map.h"
#include "host/host.h"

/** Skills being gathered from their files. Set `arena`, and zero the rest. */
struct skill_files {
    struct arena *arena;
    struct arena scratch; /* emptied for each file */
    struct buf found;     /* of struct roster_entry */
    struct map names;     /* that are taken, if only by a skill which is not offered */
};

/** The start of a file, where its front matter is, until the next call. False if it cannot be read. */
bool skill_files_open(struct skill_files *files, const char *path, struct str *markdown);

/** The first to have a name keeps it. With no description, it is not offered. `name` must last. */
void skill_files_add(struct skill_files *files, const char *name, struct str description);

/** In order of name. Frees the rest. */
struct skills skill_files_finish(struct skill_files *files);

#endif
