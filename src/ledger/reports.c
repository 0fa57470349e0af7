#include "ledger/reports.h"

#include "ledger/sql.h"

#define COUNTED_DECISIONS " FROM decisions WHERE id > (SELECT decision FROM counters_from) "

/* Rows are put at the head of their list, so each query sorts the other way round. */
#define PUSH(arena, head, type, ...)                   \
    do {                                               \
        type *pushed = ARENA_NEW(arena, type, 1);      \
        *pushed = (type){__VA_ARGS__, .next = (head)}; \
        (head) = pushed;                               \
    } while (0)

static int64_t delay_percentile(struct ledger *ledger, int64_t decisions, int percent) {
    return sql_run(ledger, "SELECT delay_us" COUNTED_DECISIONS "ORDER BY delay_us DESC LIMIT 1 OFFSET ?",
                   VALUES(INTEGER(decisions * (100 - percent) / 100)));
}

static void read_decisions(struct arena *arena, struct ledger *ledger, struct activity *activity) {
    struct rows rows = sql_query(
        ledger, "SELECT count(*), total(judge NOTNULL AND tier ISNULL)" COUNTED_DECISIONS, NO_VALUES);
    while (sql_next(&rows)) {
        activity->decisions = sql_integer(&rows, 0);
        activity->unsure = sql_integer(&rows, 1);
    }
    activity->median_delay_us = delay_percentile(ledger, activity->decisions, 50);
    activity->p95_delay_us = delay_percentile(ledger, activity->decisions, 95);

    rows = sql_query(ledger,
                     "SELECT bucket, model, applied, count(*)" COUNTED_DECISIONS
                     "AND bucket NOTNULL GROUP BY 1, 2, 3 ORDER BY 4",
                     NO_VALUES);
    while (sql_next(&rows))
        PUSH(arena, activity->destinations, struct destination, sql_text(arena, &rows, 0),
             sql_text(arena, &rows, 1), sql_integer(&rows, 2), sql_integer(&rows, 3));

    rows = sql_query(ledger,
                     "SELECT at, route, bucket, confidence, tier, model, effort, reason, applied, delay_us, "
                     "by_hook" COUNTED_DECISIONS "ORDER BY id DESC LIMIT 5",
                     NO_VALUES);
    while (sql_next(&rows))
        PUSH(arena, activity->latest, struct past_decision, sql_integer(&rows, 0), sql_text(arena, &rows, 1),
             sql_text(arena, &rows, 2), sql_real(&rows, 3), sql_text(arena, &rows, 4),
             sql_text(arena, &rows, 5), sql_text(arena, &rows, 6), sql_text(arena, &rows, 7),
             sql_integer(&rows, 8), sql_integer(&rows, 9), sql_integer(&rows, 10));
}

static void read_failures(struct arena *arena, struct ledger *ledger, int64_t now,
                          struct activity *activity) {
    /* Beside max(), SQLite takes a bare column from the row that has the maximum. */
    struct rows rows = sql_query(ledger,
                                 "SELECT kind, count(*), max(at), detail FROM failures"
                                 " WHERE id > (SELECT failure FROM counters_from) GROUP BY kind ORDER BY 3",
                                 NO_VALUES);
    while (sql_next(&rows)) {
        PUSH(arena, activity->failure_kinds, struct failure_count, sql_text(arena, &rows, 0),
             sql_integer(&rows, 1), sql_integer(&rows, 2), sql_text(arena, &rows, 3));
        activity->failures += activity->failure_kinds->count;
    }
    rows =
        sql_query(ledger, "SELECT model, cause, until FROM refusals WHERE until > ?", VALUES(INTEGER(now)));
    while (sql_next(&rows))
        PUSH(arena, activity->refusals, struct standing_refusal, sql_text(arena, &rows, 0),
             sql_text(arena, &rows, 1), sql_integer(&rows, 2));
}

int ledger_activity(struct arena *arena, struct ledger *ledger, int64_t now, struct activity *activity,
                    struct error *err) {
    *activity = (struct activity){.reset_at = sql_run(ledger, "SELECT at FROM counters_from", NO_VALUES)};
    read_decisions(arena, ledger, activity);
    read_failures(arena, ledger, now, activity);
    struct rows rows = sql_query(ledger,
                                 "SELECT count(*), total(usd ISNULL), total(usd) FROM requests"
                                 " WHERE id > (SELECT request FROM counters_from)",
                                 NO_VALUES);
    while (sql_next(&rows)) {
        activity->requests = sql_integer(&rows, 0);
        activity->unpriced_requests = sql_integer(&rows, 1);
        activity->usd = sql_real(&rows, 2);
    }
    return ledger_status(ledger, err);
}
