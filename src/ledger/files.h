#ifndef FAREBOX_LEDGER_FILES_H
#define FAREBOX_LEDGER_FILES_H

#include "base/error.h"
#include "base/memory.h"

/* Putting a ledger's files in place, and setting damaged ones aside. */

/**
 * SQLite follows a link to the ledger, and keeps its other files beside the real one. That may be missing,
 * but not its folder. The other calls take this path.
 */
const char *ledger_real_path(struct arena *arena, const char *path);

/** Whether the file and its log are such that SQLite would discard the log without a word. */
bool ledger_log_is_doomed(struct arena *arena, const char *path);

struct damaged_file {
    const char *path;
    long number;
    struct damaged_file *next;
};

/** What is left of the ledgers and logs that were set aside, the oldest first. */
const struct damaged_file *ledger_damaged_files(struct arena *arena, const char *path);

/* These two need the ledger's lock. */

/** Creates a missing file, or finishes a ledger_replace that was stopped. */
int ledger_put_in_place(struct arena *arena, const char *path, struct error *err);

/** Sets the file aside for a new one that has what can be read of it. A failure leaves it where it is. */
int ledger_replace(struct arena *arena, const char *path, struct error *err);

#endif
