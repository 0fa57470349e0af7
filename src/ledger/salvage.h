#ifndef FAREBOX_LEDGER_SALVAGE_H
#define FAREBOX_LEDGER_SALVAGE_H

#include "base/error.h"

/**
 * Makes the empty file at `path` a ledger with all the records that can be read from the bytes of a damaged
 * `file` and its `log`, and with `note` as a failure. Histories will be read again from their starts.
 */
int salvage(const char *path, struct str file, struct str log, const char *note, struct error *err);

#endif
