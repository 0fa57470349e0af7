#ifndef FAREBOX_HOST_PACKAGE_H
#define FAREBOX_HOST_PACKAGE_H

#include "base/error.h"
#include "settings/paths.h"

/*
 * Hosts run a copy of the program, which no package manager knows of. So a note beside the copy says which
 * command it came from, and the copy has that command refresh it once the package has changed.
 */

const char *package_note_path(struct arena *arena, const struct paths *paths);

/** The note for the running program; empty unless it is a package's, that is, a `farebox` on PATH. */
struct str package_note(struct arena *arena, const struct paths *paths);

/** The noted command, if it is still there and has changed since; otherwise NULL. */
const char *package_if_changed(struct arena *arena, const struct paths *paths);

/** Starts the refresh in the background, if one is due. */
int package_follow(struct arena *arena, const struct paths *paths, struct error *err);

#endif
