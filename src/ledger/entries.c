#include "ledger/entries.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "ledger/sql.h"

#include <math.h>

#define ORIGIN(o) INTEGER((o)->at), TEXT((o)->host), TEXT((o)->session), TEXT((o)->turn), TEXT((o)->agent)

/* A judge fails before the decision that it bears on is made, and a model after it. */
#define NEXT_DECISION "0"
#define DECISION_OF_FAILURE                                                                           \
    "CASE WHEN ?4 = 'judge' THEN " NEXT_DECISION " WHEN ?4 IN ('refused', 'mismatch', 'effort') THEN" \
    " (SELECT id FROM decisions INDEXED BY decisions_by_session WHERE" OF_SESSION " AND agent IS ?3"  \
    " ORDER BY id DESC LIMIT 1) END"

const char *const run_outcome_names[OUTCOME_COUNT] = {NULL, "accepted", "finished", "failed"};

static void write_options(struct buf *out, const struct priced_option *options) {
    if (!options[0].model)
        return;
    json_open_array(out, NULL);
    for (size_t i = 0; i < MOST_OPTIONS && options[i].model; i++) {
        json_open_object(out, NULL);
        json_put_nonempty(out, "model", options[i].model);
        json_put_nonempty(out, "move", move_names[options[i].move]);
        json_put_number(out, "usd", options[i].usd);
        json_close_object(out);
    }
    json_close_array(out);
}

void ledger_add_decision(struct ledger *ledger, const struct origin *origin,
                         const struct decision_entry *entry) {
    static const struct verdict unjudged = {.confidence = NAN, .probabilities = {NAN, NAN, NAN, NAN}};
    bool judged = is_set(entry->verdict.judge);
    const struct verdict *verdict = judged ? &entry->verdict : &unjudged;
    const double *p = verdict->probabilities;
    enum effort effort = entry->plan.effort == EFFORT_INHERIT ? entry->own_effort : entry->plan.effort;
    struct buf options = {0};
    write_options(&options, entry->plan.options);
    sql_run(
        ledger,
        "INSERT INTO decisions (at, host, session, turn, agent, route, preset, judge, bucket, confidence,"
        " p_tiny, p_bulk, p_standard, p_hard, tier, own_model, own_effort, model, effort, reason, applied,"
        " by_hook, delay_us, trouble, options, run, outcome, task, candidates, fallback)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        VALUES(ORIGIN(origin), TEXT(entry->route), TEXT(entry->preset), TEXT(verdict->judge),
               TEXT(judged ? bucket_name(verdict->bucket) : NULL), REAL(verdict->confidence),
               REAL(p[BUCKET_TINY]), REAL(p[BUCKET_BULK]), REAL(p[BUCKET_STANDARD]), REAL(p[BUCKET_HARD]),
               TEXT(tier_names[entry->verdict.tier]), TEXT(entry->own_model),
               TEXT(effort_level_name(entry->own_effort)), TEXT(entry->plan.model.id),
               TEXT(effort_level_name(effort)), TEXT(reasons[entry->plan.reason].name),
               INTEGER(entry->applied), INTEGER(entry->by_hook), INTEGER(entry->delay_us),
               TEXT(troubles[entry->trouble].name), TEXT(options.ptr), TEXT(entry->run.id),
               TEXT(run_outcome_names[entry->run.outcome]), TEXT(entry->task), TEXT(entry->candidates),
               TEXT(doubt_causes[entry->doubt].name)));
    sql_run(ledger,
            "UPDATE failures SET decision = last_insert_rowid() WHERE decision = " NEXT_DECISION
            " AND" OF_SESSION " AND agent IS ?3",
            VALUES(TEXT(origin->host), TEXT(origin->session), TEXT(origin->agent)));
    buf_free(&options);
}

void ledger_note_run(struct ledger *ledger, const struct origin *origin, const struct run_entry *entry) {
    sql_run(ledger,
            "UPDATE decisions INDEXED BY decisions_by_session SET run = ?4, outcome = ?5"
            " WHERE" OF_SESSION " AND agent = ?3",
            VALUES(TEXT(origin->host), TEXT(origin->session), TEXT(origin->agent), TEXT(entry->id),
                   TEXT(run_outcome_names[entry->outcome])));
}

void ledger_add_compaction(struct ledger *ledger, const struct origin *origin,
                           const struct compaction_entry *entry) {
    sql_run(ledger,
            "INSERT INTO compactions (at, host, session, agent, cause, tokens_before, tokens_after)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(origin->at), TEXT(origin->host), TEXT(origin->session), TEXT(origin->agent),
                   TEXT(entry->cause), INTEGER(entry->tokens_before), INTEGER(entry->tokens_after)));
}

void ledger_recent_compactions(struct ledger *ledger, int64_t most, int64_t *turns, int64_t *compactions) {
    struct rows rows =
        sql_query(ledger,
                  "SELECT turns, (SELECT count(*) FROM compactions WHERE at >= since AND cause NOT IN "
                  "('asked', 'host'))"
                  " FROM (SELECT count(*) AS turns, min(at) AS since FROM"
                  " (SELECT at FROM decisions WHERE route IN ('main', 'plan') ORDER BY id DESC LIMIT ?))",
                  VALUES(INTEGER(most)));
    while (sql_next(&rows)) {
        *turns = sql_integer(&rows, 0);
        *compactions = sql_integer(&rows, 1);
    }
}

void ledger_add_guard(struct ledger *ledger, const struct origin *origin, const struct guard_entry *entry) {
    static const char *const outcomes[GUARD_OUTCOME_COUNT] = {"blocked", "asked", "warned"};
    sql_run(ledger, "INSERT INTO guards (at, host, session, guard, outcome, rule) VALUES (?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(origin->at), TEXT(origin->host), TEXT(origin->session), TEXT(entry->guard),
                   TEXT(outcomes[entry->outcome]), TEXT(entry->rule)));
}

void ledger_add_failure(struct ledger *ledger, const struct origin *origin,
                        const struct failure_entry *entry) {
    sql_run(ledger,
            "INSERT INTO failures (host, session, agent, kind, detail, at, decision)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, " DECISION_OF_FAILURE ")",
            VALUES(TEXT(origin->host), TEXT(origin->session), TEXT(origin->agent), TEXT(entry->kind),
                   TEXT(entry->detail), INTEGER(origin->at)));
}

void ledger_add_consultation(struct ledger *ledger, const struct origin *origin,
                             const struct consultation_entry *entry) {
    sql_run(
        ledger, "INSERT INTO consultations (at, judge, delay_us, failed) VALUES (?, ?, ?, ?)",
        VALUES(INTEGER(origin->at), TEXT(entry->judge), INTEGER(entry->delay_us), INTEGER(entry->failed)));
}

void ledger_add_refusal(struct ledger *ledger, const struct origin *origin,
                        const struct refusal_entry *entry) {
    sql_run(ledger, "REPLACE INTO refusals (host, model, until, cause) VALUES (?, ?, ?, ?)",
            VALUES(TEXT(origin->host), TEXT(entry->model), INTEGER(entry->until), TEXT(entry->cause)));
}

/* Not by session, as a fork has another. The transcript's time is that of a block, ours of the end. */
#define OF_RESPONSE                                                    \
    " FROM requests WHERE seen = 2 AND at BETWEEN ?1 - ?2 AND ?1 + ?2" \
    " AND (SELECT agent FROM threads WHERE id = thread) ISNULL"        \
    " AND ?3 - input - cache_read - write_5m - write_1h IN (0, output) ORDER BY abs(at - ?1) LIMIT 1"

static const char *text_of_response(struct arena *arena, struct ledger *ledger, const char *sql,
                                    int64_t tokens, int64_t at) {
    const char *text = NULL;
    struct rows rows = sql_query(ledger, sql, VALUES(INTEGER(at), INTEGER(HOUR_MS), INTEGER(tokens)));
    while (sql_next(&rows))
        text = sql_text(arena, &rows, 0);
    return text;
}

const char *ledger_routed_from(struct arena *arena, struct ledger *ledger, int64_t tokens, int64_t at) {
    return text_of_response(arena, ledger, "SELECT routed_from" OF_RESPONSE, tokens, at);
}

const char *ledger_session_of(struct arena *arena, struct ledger *ledger, int64_t tokens, int64_t at) {
    return text_of_response(arena, ledger,
                            "SELECT (SELECT session FROM threads WHERE id = thread)" OF_RESPONSE, tokens, at);
}

const char *const *ledger_refused_models(struct arena *arena, struct ledger *ledger, const char *host,
                                         int64_t now) {
    enum { MOST = 32 };
    const char **models = ARENA_NEW(arena, const char *, MOST + 1);
    size_t count = 0;
    struct rows rows = sql_query(ledger, "SELECT model" STANDING_REFUSALS " AND host = ?2 LIMIT ?3",
                                 VALUES(INTEGER(now), TEXT(host), INTEGER(MOST)));
    while (sql_next(&rows))
        models[count++] = sql_text(arena, &rows, 0);
    return models;
}

void ledger_forget_refusals(struct ledger *ledger) {
    sql_run(ledger, "DELETE FROM refusals", NO_VALUES);
}

void ledger_reset_counters(struct ledger *ledger, int64_t now) {
    sql_run(ledger,
            "UPDATE counters_from SET at = ?, decision = (SELECT coalesce(max(id), 0) FROM decisions),"
            " failure = (SELECT coalesce(max(id), 0) FROM failures),"
            " request = (SELECT coalesce(max(id), 0) FROM requests),"
            " consultation = (SELECT coalesce(max(id), 0) FROM consultations)",
            VALUES(INTEGER(now)));
}
