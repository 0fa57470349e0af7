#ifndef FAREBOX_CONSOLE_SETTINGS_H
#define FAREBOX_CONSOLE_SETTINGS_H

#include "session/core.h"

/** Changes whenever config.json does. */
const char *console_revision(struct arena *arena, const struct paths *paths);
/** The revision of a file that holds `text`. */
const char *console_revision_of(struct arena *arena, struct str text);

/** All that the settings page shows, as docs/console.md lists it. No key is in it. */
struct str console_settings(struct arena *arena, const struct paths *paths);

#endif
