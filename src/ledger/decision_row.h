#ifndef FAREBOX_LEDGER_DECISION_ROW_H
#define FAREBOX_LEDGER_DECISION_ROW_H

#include "ledger/reports.h"
#include "ledger/sql.h"

#define DECISION_COLUMNS                                                                                \
    "at, route, bucket, confidence, tier, model, effort, reason, applied, delay_us, by_hook, trouble, " \
    "options"

enum { DECISION_COLUMN_COUNT = 13 };

/** Of a row that starts with those. */
struct past_decision decision_of_row(struct arena *arena, const struct rows *rows);

#endif
