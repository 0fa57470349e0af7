#ifndef FAREBOX_CONSOLE_EDITS_H
#define FAREBOX_CONSOLE_EDITS_H

#include "session/core.h"

/* What the settings page can change. Each takes a request's body, and returns the status to answer with. */

struct editor {
    struct core *core;
    uint64_t last_mark; /* of the page that saved last, and the revision that it left */
    int64_t last_turn;
};

typedef int console_edit(struct editor *editor, struct arena *arena, struct json body, struct error *err);

/** {revision, changes, page?, turn?}: all or none, unless `skip_refused` is true. */
console_edit edit_settings;
/** {revision, page?, turn?}. It also replaces a damaged file. */
console_edit edit_restore;
/** {judge, key} */
console_edit edit_key;

#endif
