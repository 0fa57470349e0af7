#include "ledger/reports.h"

#include "base/clock.h"
#include "ledger/counts.h"
#include "ledger/decision_row.h"
#include "ledger/hints.h"

#include <math.h>

#define COUNTED_DECISIONS " FROM decisions WHERE id > (SELECT decision FROM counters_from) "
#define COUNTED_FAILURES " FROM failures WHERE id > (SELECT failure FROM counters_from) "

/* Rows are put at the head of their list, so each query sorts the other way round. */
#define PUSH(arena, head, type, ...)                   \
    do {                                               \
        type *pushed = ARENA_NEW(arena, type, 1);      \
        *pushed = (type){__VA_ARGS__, .next = (head)}; \
        (head) = pushed;                               \
    } while (0)

static int64_t delay_percentile(struct ledger *ledger, int64_t decisions, int percent) {
    return sql_run(ledger,
                   "SELECT delay_us FROM decisions INDEXED BY decisions_by_delay"
                   " WHERE id > (SELECT decision FROM counters_from) ORDER BY delay_us DESC LIMIT 1 OFFSET ?",
                   VALUES(INTEGER(decisions * (100 - percent) / 100)));
}

static void read_options(struct arena *arena, struct str text, struct priced_option *options) {
    struct json list;
    struct error none;
    if (json_parse(text, &list, &none) < 0)
        return;
    struct json_cursor each = json_walk(list);
    for (size_t i = 0; i < MOST_OPTIONS && json_next(&each); i++) {
        int move = str_index(json_text(arena, json_get(each.value, "move")), move_names, MOVE_COUNT);
        options[i] = (struct priced_option){json_string(arena, json_get(each.value, "model")),
                                            json_number(json_get(each.value, "usd"), NAN),
                                            move < 0 ? MOVE_MODEL : (enum move)move};
    }
}

struct past_decision decision_of_row(struct arena *arena, const struct rows *rows) {
    struct past_decision decision = {
        sql_integer(rows, 0),     sql_text(arena, rows, 1), sql_text(arena, rows, 2),
        sql_real(rows, 3),        sql_text(arena, rows, 4), sql_text(arena, rows, 5),
        sql_text(arena, rows, 6), sql_text(arena, rows, 7), sql_integer(rows, 8),
        sql_integer(rows, 9),     sql_integer(rows, 10),    .trouble = sql_text(arena, rows, 11)};
    read_options(arena, str_from(or_else(sql_text(arena, rows, 12), "[]")), decision.options);
    return decision;
}

static struct past_decision *past_decisions(struct arena *arena, struct rows *rows) {
    struct past_decision *list = NULL;
    while (sql_next(rows)) {
        struct past_decision *earlier = ARENA_NEW(arena, struct past_decision, 1);
        *earlier = decision_of_row(arena, rows);
        earlier->next = list;
        list = earlier;
    }
    return list;
}

struct past_decision *ledger_last_decision(struct arena *arena, struct ledger *ledger, const char *session) {
    struct rows rows = sql_query(ledger,
                                 "SELECT " DECISION_COLUMNS " FROM decisions WHERE ?1 ISNULL OR session = ?1"
                                 " ORDER BY id DESC LIMIT 1",
                                 VALUES(TEXT(session)));
    return past_decisions(arena, &rows);
}

bool ledger_effort_lost_cache(struct ledger *ledger, const char *host, int64_t now) {
    enum { REMEMBERED_MS = 7 * DAY_MS };
    return sql_run(
        ledger,
        "SELECT 1 FROM failures INDEXED BY effort_failures WHERE kind = '" EFFORT_FAILURE "'"
        " AND at BETWEEN ? AND ? AND host = ? AND id > (SELECT failure FROM counters_from) LIMIT 1",
        VALUES(INTEGER(now - REMEMBERED_MS), INTEGER(now + MINUTE_MS), TEXT(host)));
}

static void read_decisions(struct arena *arena, struct ledger *ledger, struct activity *activity) {
    struct rows rows = sql_query(ledger, "SELECT sum(count), sum(marked)" DECISION_COUNTS, NO_VALUES);
    while (sql_next(&rows)) {
        activity->decisions = sql_integer(&rows, 0);
        activity->unsure = sql_integer(&rows, 1);
    }
    activity->median_delay_us = delay_percentile(ledger, activity->decisions, 50);
    activity->p95_delay_us = delay_percentile(ledger, activity->decisions, 95);

    rows = sql_query(ledger,
                     "SELECT bucket, nullif(model, ''), applied, sum(count)" DECISION_COUNTS
                     "WHERE bucket != '' GROUP BY 1, 2, 3 ORDER BY 4",
                     NO_VALUES);
    while (sql_next(&rows))
        PUSH(arena, activity->destinations, struct destination, sql_text(arena, &rows, 0),
             sql_text(arena, &rows, 1), sql_integer(&rows, 2), sql_integer(&rows, 3));

    rows =
        sql_query(ledger, "SELECT " DECISION_COLUMNS COUNTED_DECISIONS "ORDER BY id DESC LIMIT 5", NO_VALUES);
    activity->latest = past_decisions(arena, &rows);
}

static void read_failures(struct arena *arena, struct ledger *ledger, int64_t now,
                          struct activity *activity) {
    activity->failures = sql_run(ledger, "SELECT count(*)" COUNTED_FAILURES, NO_VALUES);
    struct rows rows =
        sql_query(ledger,
                  "SELECT * FROM (SELECT kind, count(*), max(at) AS last, detail" COUNTED_FAILURES
                  "GROUP BY kind, detail ORDER BY last DESC LIMIT 12) ORDER BY last",
                  NO_VALUES);
    while (sql_next(&rows))
        PUSH(arena, activity->failure_kinds, struct failure_count, sql_text(arena, &rows, 0),
             sql_integer(&rows, 1), sql_integer(&rows, 2), sql_text(arena, &rows, 3));
    rows = sql_query(ledger, "SELECT model, cause, until" STANDING_REFUSALS, VALUES(INTEGER(now)));
    while (sql_next(&rows))
        PUSH(arena, activity->refusals, struct standing_refusal, sql_text(arena, &rows, 0),
             sql_text(arena, &rows, 1), sql_integer(&rows, 2));
}

int64_t ledger_judge_paused_until(struct ledger *ledger, const char *judge) {
    enum { FAILURES_RUNNING = 3, PAUSE_MS = 5 * MINUTE_MS };
    return sql_run(
        ledger,
        "SELECT iif(sum(failed) = ?2 AND max(at) < ?4 + ?3, max(at) + ?3, 0) FROM (SELECT at, failed FROM "
        "consultations"
        " WHERE judge = ?1 AND judge != 'built-in' AND id > (SELECT consultation FROM counters_from)"
        " ORDER BY id DESC LIMIT ?2)",
        VALUES(TEXT(judge), INTEGER(FAILURES_RUNNING), INTEGER(PAUSE_MS), INTEGER(clock_now_ms())));
}

static void read_judges(struct arena *arena, struct ledger *ledger, struct activity *activity) {
    struct rows rows = sql_query(
        ledger,
        "SELECT nullif(asked, ''), (SELECT sum(count)" DECISION_COUNTS
        "WHERE name = asked), calls, failed, delay_us,"
        " (SELECT iif(total(marked), NULL, total(amount))" REQUEST_COUNTS "WHERE name = 'judge:' || asked)"
        " FROM (SELECT name AS asked, sum(count) AS calls, sum(marked) AS failed,"
        " total(amount) / sum(count) AS delay_us" CONSULTATION_COUNTS "GROUP BY 1) ORDER BY 3",
        NO_VALUES);
    while (sql_next(&rows))
        PUSH(arena, activity->judges, struct judge_record, sql_text(arena, &rows, 0), sql_integer(&rows, 1),
             sql_integer(&rows, 2), sql_integer(&rows, 3), sql_integer(&rows, 4), sql_real(&rows, 5));
    for (struct judge_record *judge = activity->judges; judge; judge = judge->next)
        judge->paused_until = ledger_judge_paused_until(ledger, judge->name);
}

static void read_guards(struct arena *arena, struct ledger *ledger, struct activity *activity) {
    struct rows rows = sql_query(ledger,
                                 "SELECT guard, outcome, count(*) FROM guards WHERE at > ?"
                                 " GROUP BY 1, 2 ORDER BY 1 DESC, 2 DESC",
                                 VALUES(INTEGER(activity->reset_at)));
    while (sql_next(&rows)) {
        struct guard_count *count = ARENA_NEW(arena, struct guard_count, 1);
        *count = (struct guard_count){sql_text(arena, &rows, 0), sql_text(arena, &rows, 1),
                                      sql_integer(&rows, 2), activity->guards};
        activity->guards = count;
    }
}

int ledger_activity(struct arena *arena, struct ledger *ledger, int64_t now, struct activity *activity,
                    struct error *err) {
    counts_catch_up(ledger);
    *activity = (struct activity){.reset_at = sql_run(ledger, "SELECT at FROM counters_from", NO_VALUES)};
    read_decisions(arena, ledger, activity);
    read_failures(arena, ledger, now, activity);
    read_judges(arena, ledger, activity);
    read_guards(arena, ledger, activity);
    for (enum hint_kind kind = 0; kind < HINT_KIND_COUNT; kind++)
        activity->hints[kind] = ledger_hint_record(ledger, kind);
    struct rows rows =
        sql_query(ledger, "SELECT sum(count), sum(marked), total(amount)" REQUEST_COUNTS, NO_VALUES);
    while (sql_next(&rows)) {
        activity->requests = sql_integer(&rows, 0);
        activity->unpriced_requests = sql_integer(&rows, 1);
        activity->usd = sql_real(&rows, 2);
    }
    return ledger_status(ledger, err);
}
