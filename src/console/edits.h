#ifndef FAREBOX_CONSOLE_EDITS_H
#define FAREBOX_CONSOLE_EDITS_H

#include "session/core.h"

/* What the settings page can change. Each takes a request's body, and returns the status to answer with. */

typedef int console_edit(struct core *core, struct arena *arena, struct json body, struct error *err);

/** {revision, changes}: all or none. */
console_edit edit_settings;
/** {revision}. It also replaces a damaged file. */
console_edit edit_restore;
/** {judge, key} */
console_edit edit_key;

#endif
