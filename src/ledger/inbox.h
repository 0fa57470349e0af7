#ifndef FAREBOX_LEDGER_INBOX_H
#define FAREBOX_LEDGER_INBOX_H

#include "ledger/entries.h"

/*
 * Some failures cannot go straight into the ledger: its own, and an adapter's when Farebox does not
 * answer. Each waits in a folder, as a file of {at, host, session, kind, detail}.
 */

void inbox_add(const char *folder, const struct origin *origin, const struct failure_entry *failure);

/** Moves what waits into the ledger. */
int inbox_collect(const char *folder, struct ledger *ledger, struct error *err);

#endif
