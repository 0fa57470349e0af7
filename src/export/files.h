#ifndef FAREBOX_EXPORT_FILES_H
#define FAREBOX_EXPORT_FILES_H

#include "export/export.h"

/* Destinations for JSON lines or CSV. Each returns NULL if it cannot be opened. New files are owner-only. */

/** `cursor` may be NULL. */
struct destination *destination_stdout(struct arena *arena, bool csv, struct cursor *cursor,
                                       struct error *err);

/** `path` is replaced in one step, at the end. The caller keeps other exports away from it. */
struct destination *destination_replacing(struct arena *arena, bool csv, const char *path, struct error *err);

/** First settles what an export that was killed left at the file's end. */
struct destination *destination_appending(struct arena *arena, bool csv, const char *path,
                                          struct cursor *cursor, struct error *err);

#endif
