#ifndef FAREBOX_LEDGER_FILES_H
#define FAREBOX_LEDGER_FILES_H

#include "base/error.h"
#include "base/memory.h"

/* Putting a ledger's files in place, and setting damaged ones aside. `path` is the ledger's. */

/** Whether the file and its log are such that SQLite would discard the log without a word. */
bool ledger_log_is_doomed(struct arena *arena, const char *path);

/** The name of the last ledger that was set aside, or NULL. */
const char *ledger_last_set_aside(struct arena *arena, const char *path);

/* These two need the ledger's lock. */

/** Creates a missing file, or finishes a ledger_replace that was stopped. */
int ledger_put_in_place(struct arena *arena, const char *path, struct error *err);

/** Sets the file aside for a new one that has what can be read of it. A failure leaves it where it is. */
int ledger_replace(struct arena *arena, const char *path, struct error *err);

#endif
