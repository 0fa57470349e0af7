#ifndef FAREBOX_BASE_PATH_H
#define FAREBOX_BASE_PATH_H

#include "base/memory.h"

/** `path`, from `folder` if it is relative, with links resolved as far as it exists, and no "." or "..". */
const char *path_resolve(struct arena *arena, const char *folder, const char *path);

/** The same from an absolute `folder`, but with no file looked at, so links stay. */
const char *path_join(struct arena *arena, const char *folder, const char *path);

/** As much of `path` as exists, in whole names; "" if none does. */
const char *path_existing(struct arena *arena, const char *path);

/** What follows `root` in `path`: "" for the root itself, and NULL for a path outside it. No file is read. */
const char *path_within(const char *root, const char *path);

#endif
