#ifndef FAREBOX_LEDGER_COUNTS_H
#define FAREBOX_LEDGER_COUNTS_H

#include "ledger/sql.h"

/*
 * What has happened since the last reset, without reading all of it: `counts` holds the sums of each kind of
 * row up to some id, and the rows after that are added as they are read. Triggers follow a change of price,
 * and empty it at a reset. A text that is absent is ''.
 */

// clang-format off
#define AFTER_COUNTS(kind) \
    " id > (SELECT coalesce(max(last), (SELECT " kind " FROM counters_from)) FROM counts WHERE kind = '" kind "')"

/* `name` is the purpose, `marked` counts the unpriced, and `amount` is dollars. */
#define UNCOUNTED_REQUESTS \
    "SELECT 'request' AS kind, coalesce(purpose, '') AS name, '' AS bucket, '' AS model, 0 AS applied," \
    " 1 AS count, usd ISNULL AS marked, coalesce(usd, 0) AS amount, id AS last" \
    " FROM requests INDEXED BY requests_watched WHERE seen != 0 AND" AFTER_COUNTS("request")
/* `name` is the judge, and `marked` counts the unsure. */
#define UNCOUNTED_DECISIONS \
    "SELECT 'decision', coalesce(judge, ''), coalesce(bucket, ''), coalesce(model, ''), applied, 1," \
    " judge NOTNULL AND tier ISNULL, 0, id FROM decisions WHERE" AFTER_COUNTS("decision")
/* `name` is the judge, `marked` counts the failures, and `amount` is the delay in microseconds. */
#define UNCOUNTED_CONSULTATIONS \
    "SELECT 'consultation', coalesce(judge, ''), '', '', 0, 1, failed, coalesce(delay_us, 0), id" \
    " FROM consultations WHERE" AFTER_COUNTS("consultation")

#define COUNTS_OF(kind, uncounted) " FROM (SELECT * FROM counts WHERE kind = '" kind "' UNION ALL " uncounted ") "
#define REQUEST_COUNTS COUNTS_OF("request", UNCOUNTED_REQUESTS)
#define DECISION_COUNTS COUNTS_OF("decision", UNCOUNTED_DECISIONS)
#define CONSULTATION_COUNTS COUNTS_OF("consultation", UNCOUNTED_CONSULTATIONS)
// clang-format on

/** Takes in the newer rows if there are many. Not within a transaction. A failure only costs time later. */
void counts_catch_up(struct ledger *ledger);

#endif
