#ifndef FAREBOX_LEDGER_HOST_PRICES_H
#define FAREBOX_LEDGER_HOST_PRICES_H

#include "ledger/ledger.h"
#include "money/price.h"

/* A host's prices are in force only during its events, so reports need the latest of them kept. */

/** Keeps the price that is in force for `model`, if it is the host's. */
void ledger_keep_host_price(struct ledger *ledger, const char *model);

/** NULL if no host has given one. */
const struct price *ledger_host_price(struct arena *arena, struct ledger *ledger, const char *model);

#endif
