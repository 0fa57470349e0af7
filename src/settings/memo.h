#ifndef FAREBOX_SETTINGS_MEMO_H
#define FAREBOX_SETTINGS_MEMO_H

#include "settings/paths.h"

/*
 * What took long to work out from a text, kept in a file. Its name comes from the text and from the
 * program, so it is never out of date. It is swept away with old conversations' state, and made again.
 */

const char *memo_path(struct arena *arena, const struct paths *paths, const char *kind, struct str text);

/** Empty if there is none. */
struct str memo_read(struct arena *arena, const char *path);

/** The same, mapped for as long as `arena` lasts, where only a part will be read. */
struct str memo_map(struct arena *arena, const char *path);

/** A failure only means that the work is done again. */
void memo_write(struct arena *arena, const char *path, struct str bytes);

#endif
