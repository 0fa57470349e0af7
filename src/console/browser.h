#ifndef FAREBOX_CONSOLE_BROWSER_H
#define FAREBOX_CONSOLE_BROWSER_H

#include "base/error.h"
#include "settings/paths.h"

/** Whether someone is at this machine's own screen: not over SSH, in CI, or without a display. */
bool browser_is_at_hand(struct arena *arena);

/**
 * Opens the console at `address` on `page`, such as "#/welcome", by $BROWSER or else the desktop's opener.
 * Returns 0 if there is neither, and 1 if one was started.
 */
int browser_open(struct arena *arena, const struct paths *paths, const char *address, const char *page,
                 struct error *err);

#endif
