#include "ledger/counts.h"

/* The latest requests are left out, as they may yet turn out to have been seen live. */
#define UNCOUNTED                                                                   \
    " FROM (" UNCOUNTED_REQUESTS                                                    \
    " AND id <= (SELECT max(id) FROM requests) - ?1 UNION ALL " UNCOUNTED_DECISIONS \
    " UNION ALL " UNCOUNTED_CONSULTATIONS ")"

void counts_catch_up(struct ledger *ledger) {
    /* Storing waits for other writers, so it is done only when it spares much. */
    enum { WORTH_STORING_ROWS = 2000 };
    if (!sql_run(ledger, "SELECT 1" UNCOUNTED " LIMIT 1 OFFSET ?2",
                 VALUES(INTEGER(LATE_LIVE_ROWS), INTEGER(WORTH_STORING_ROWS))))
        return;
    struct error only_slower;
    ledger_begin(ledger);
    sql_run(
        ledger,
        "INSERT INTO counts SELECT kind, name, bucket, model, applied, count(*), sum(marked), total(amount),"
        " max(last)" UNCOUNTED " WHERE true GROUP BY 1, 2, 3, 4, 5 ON CONFLICT DO UPDATE SET"
        " count = count + excluded.count, marked = marked + excluded.marked,"
        " amount = amount + excluded.amount, last = excluded.last",
        VALUES(INTEGER(LATE_LIVE_ROWS)));
    ledger_commit(ledger, &only_slower);
}
