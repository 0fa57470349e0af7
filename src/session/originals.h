#ifndef FAREBOX_SESSION_ORIGINALS_H
#define FAREBOX_SESSION_ORIGINALS_H

#include "context/compaction.h"
#include "settings/paths.h"

/* The files that compactions set aside, which are to last as long as the host's own transcripts. */

/** Unsynced, like the host's transcript, as the host is waiting. */
int originals_write(struct arena *arena, const char *folder, struct set_aside file, struct error *err);

/** Hosts delete files by their age. */
void originals_renew(const char *folder);

/** Ties a folder among Farebox's own data to its conversation's transcript, if that is a file. */
void originals_tie(struct arena *arena, const struct paths *paths, const char *folder,
                   const char *transcript);

/** Deletes those whose transcript is gone; or, with none to go by, that have lain unused for 90 days. */
void originals_sweep(struct arena *arena, const struct paths *paths, int64_t now);

#endif
