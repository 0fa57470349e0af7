#ifndef FAREBOX_MONEY_PRICE_TABLE_H
#define FAREBOX_MONEY_PRICE_TABLE_H

#include "base/json.h"

/* prices.json, searched where it lies in the program. Callers want price.h. */

/** The entry for exactly this name, as model_compare sees it; absent if there is none. */
struct json price_table_entry(struct str name);

/** The surcharges of a model whose entry has none. */
struct json price_table_defaults(void);

uint64_t price_table_digest(void);

#endif
