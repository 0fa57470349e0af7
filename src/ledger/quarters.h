#ifndef FAREBOX_LEDGER_QUARTERS_H
#define FAREBOX_LEDGER_QUARTERS_H

#include "base/clock.h"
#include "ledger/ledger.h"
#include "money/tally.h"

/* Running sums for each quarter of an hour, in which no zone's day changes, so that reports need not read
 * every request. */

enum { QUARTER_MS = 15 * MINUTE_MS };

/** Adds the requests that are new since it was last called. Call it in a transaction. */
void quarters_fold(struct ledger *ledger);

typedef void quarter_visitor(void *context, struct str model, bool fast, const struct sum *sum);

/** Returns the id of the last request that the sums hold. */
int64_t quarters_read(struct ledger *ledger, quarter_visitor *visit, void *context);

#endif
