#ifndef FAREBOX_SESSION_LATE_H
#define FAREBOX_SESSION_LATE_H

#include "session/core.h"

/* A host must not wait for a ledger that is busy or damaged, so a late writer does: a copy of this process
 * that nobody waits for. */

/**
 * Has a late writer call `write`, with a core that waits long for the ledger. Closes this core's
 * ledger. Returns false if too many wait already, or none could be started.
 */
bool late_write(struct core *core, void (*write)(void *context, struct core *core), void *context);

/** Waits for the late writers that there are, for as long as the core would for the ledger. */
void late_await(const struct core *core);

#endif
