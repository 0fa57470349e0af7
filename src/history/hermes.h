#ifndef FAREBOX_HISTORY_HERMES_H
#define FAREBOX_HISTORY_HERMES_H

#include "history/record.h"

/* What the adapter's side needs to know as well. */

/** HERMES_HOME, or the usual folder in the user's `home`. */
const char *hermes_home(struct arena *arena, const char *home);

/** Sets the kind, key and command of a record, for a message in the user's name. */
void hermes_read_prompt(struct arena *arena, struct str words, struct record *record);

#endif
