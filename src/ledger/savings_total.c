#include "ledger/savings.h"

#include "ledger/entries.h"
#include "ledger/history.h"
#include "ledger/sql.h"

enum { WORTH_STORING_REQUESTS = 1000 };

struct session_part {
    const char *host;
    const char *session;
    int64_t revision;
    struct savings savings;
};

struct totalling {
    struct ledger *ledger;
    int64_t reset_after; /* a request's id, like `as_of` */
    int64_t as_of;
    int64_t stored_to;
    int64_t edition; /* of all that would change every part */
    struct buf fresh;
    struct map is_fresh;
    struct savings total;
};

static int64_t id_of(const char *host, const char *session) {
    return ledger_thread_id(host, str_from(session), STR(""));
}

static int64_t edition_of(const struct totalling *t) {
    int64_t facts[] = {t->reset_after, sql_run(t->ledger, "SELECT erasures FROM summed", NO_VALUES)};
    return (int64_t)str_mix(price_fingerprint(), (struct str){(const char *)facts, sizeof(facts)});
}

#define REVISION(of) \
    "(SELECT sum(revision) FROM threads AS t WHERE t.host = " of ".host AND t.session IS " of ".session)"

// clang-format off
#define CHANGED_SESSIONS \
    "SELECT host, session, " REVISION("changed") " FROM (SELECT host, session FROM threads WHERE id IN" \
    " (SELECT thread FROM requests INDEXED BY requests_watched WHERE id > ? AND seen != 0 AND seen = 2)" \
    " UNION SELECT host, session FROM session_savings AS stored" \
    " WHERE edition = ? AND revision IS NOT " REVISION("stored") ") AS changed"
// clang-format on

static void reckon_what_changed(struct arena *arena, struct totalling *t) {
    t->stored_to = sql_run(t->ledger, "SELECT max(as_of) FROM session_savings WHERE edition = ?",
                           VALUES(INTEGER(t->edition)));
    int64_t settled_to = t->stored_to - LATE_LIVE_ROWS;
    struct rows rows = sql_query(
        t->ledger, CHANGED_SESSIONS,
        VALUES(INTEGER(settled_to > t->reset_after ? settled_to : t->reset_after), INTEGER(t->edition)));
    while (sql_next(&rows)) {
        const char *host = or_else(sql_text(arena, &rows, 0), "");
        const char *session = sql_text(arena, &rows, 1);
        struct savings savings = savings_of_session(t->ledger, host, session, t->reset_after);
        BUF_PUSH(&t->fresh, struct session_part, host, session, sql_integer(&rows, 2), savings);
        map_put(&t->is_fresh, (uint64_t)id_of(host, session), t);
        savings_merge(&t->total, &savings);
    }
}

static void add_the_rest(struct totalling *t) {
    struct rows rows = sql_query(t->ledger,
                                 "SELECT id, acted, requests, unpriced, compactions, paid_usd, judges_usd,"
                                 " rereading_usd, hints_usd, without_usd, by_compaction_usd, by_effort_usd"
                                 " FROM session_savings WHERE edition = ?",
                                 VALUES(INTEGER(t->edition)));
    while (sql_next(&rows)) {
        if (!map_get(&t->is_fresh, (uint64_t)sql_integer(&rows, 0)))
            savings_merge(&t->total,
                          &(struct savings){sql_integer(&rows, 1), sql_integer(&rows, 2),
                                            sql_integer(&rows, 3), sql_integer(&rows, 4), sql_real(&rows, 5),
                                            sql_real(&rows, 6), sql_real(&rows, 7), sql_real(&rows, 8),
                                            sql_real(&rows, 9), sql_real(&rows, 10), sql_real(&rows, 11)});
    }
}

static void store_part(const struct totalling *t, const struct session_part *part) {
    const struct savings *s = &part->savings;
    sql_run(t->ledger,
            "REPLACE INTO session_savings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(id_of(part->host, part->session)), TEXT(part->host), TEXT(part->session),
                   INTEGER(t->edition), INTEGER(part->revision), INTEGER(t->as_of), INTEGER(s->acted),
                   INTEGER(s->requests), INTEGER(s->unpriced_requests), INTEGER(s->compactions),
                   REAL(s->paid_usd), REAL(s->judges_usd), REAL(s->rereading_usd), REAL(s->hints_usd),
                   REAL(s->without_usd), REAL(s->by_compaction_usd), REAL(s->by_effort_usd)));
}

/* What is not stored is worked out again next time. Another process may have erased or stored meanwhile. */
static void store(const struct totalling *t) {
    struct error only_slower;
    ledger_begin(t->ledger);
    bool is_latest = edition_of(t) == t->edition &&
                     !sql_run(t->ledger, "SELECT 1 FROM session_savings WHERE as_of > ? LIMIT 1",
                              VALUES(INTEGER(t->as_of)));
    if (is_latest)
        sql_run(t->ledger, "DELETE FROM session_savings WHERE edition != ?", VALUES(INTEGER(t->edition)));
    for (size_t i = 0; is_latest && i < BUF_COUNT(&t->fresh, struct session_part); i++)
        store_part(t, &BUF_ITEMS(&t->fresh, struct session_part)[i]);
    ledger_commit(t->ledger, &only_slower);
}

int savings_since_reset(struct arena *arena, struct ledger *ledger, struct savings *savings,
                        struct error *err) {
    ledger_begin_reading(ledger);
    struct totalling t = {ledger, sql_run(ledger, "SELECT request FROM counters_from", NO_VALUES),
                          .as_of = ledger_request_count(ledger)};
    t.edition = edition_of(&t);
    if (savings_are_possible(ledger)) {
        reckon_what_changed(arena, &t);
        add_the_rest(&t);
    }
    int status = ledger_end_reading(ledger, err);
    /* Storing waits for other writers, so it is done only when it spares much. */
    if (status == 0 && t.fresh.len && t.as_of - t.stored_to >= WORTH_STORING_REQUESTS)
        store(&t);
    *savings = t.total.acted ? t.total : (struct savings){0};
    buf_free(&t.fresh);
    map_free(&t.is_fresh);
    return status;
}
