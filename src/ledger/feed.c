#include "ledger/feed.h"

#include "base/clock.h"
#include "ledger/sql.h"

#define AS_SQL(name, type, sql, attribute) ", " sql
#define AS_IS_TEXT(name, type, sql, attribute) IS_TEXT_##type,
enum { IS_TEXT_TEXT = 1, IS_TEXT_REAL = 0, IS_TEXT_COUNT = 0, IS_TEXT_FLAG = 0 };

enum { ROW_ID, ROW_CHANGE, ROW_AT, ROW_NAME, ROW_FOLDER, ROW_VALUES };

#define REQUESTS                                                                        \
    "SELECT it.id, change, at, coalesce(name, key), folder" FEED_SHARED_COLUMNS(AS_SQL) \
        FEED_REQUEST_COLUMNS(AS_SQL)
#define REQUEST_JOINS " LEFT JOIN threads ON threads.id = thread LEFT JOIN feed_names ON request = it.id"
#define DECISIONS                                                                             \
    "SELECT it.id, change, at, it.id, (SELECT folder FROM threads WHERE session = it.session" \
    " AND host = it.host AND folder NOTNULL)" FEED_SHARED_COLUMNS(AS_SQL) FEED_DECISION_COLUMNS(AS_SQL)

/* ?1 is the kind, ?2 and ?3 the reader's row and change, ?4 the most rows, and ?5 the last row. */
#define CHANGED(table, joins)                                                                  \
    " FROM feed_changes INDEXED BY feed_order CROSS JOIN " table " AS it ON it.id = row" joins \
    " WHERE kind = ?1 AND change > ?3 AND row <= min(?2, ?5) ORDER BY change LIMIT ?4"
#define ADDED(table, joins)                                                           \
    " FROM " table " AS it LEFT JOIN feed_changes ON kind = ?1 AND row = it.id" joins \
    " WHERE it.id > ?2 AND it.id <= ?5 ORDER BY it.id LIMIT ?4"

static const bool request_texts[] = {FEED_SHARED_COLUMNS(AS_IS_TEXT) FEED_REQUEST_COLUMNS(AS_IS_TEXT)};
static const bool decision_texts[] = {FEED_SHARED_COLUMNS(AS_IS_TEXT) FEED_DECISION_COLUMNS(AS_IS_TEXT)};

static const struct source {
    const char *changed;
    const char *added;
    const bool *is_text;
    int columns;
} sources[FEED_KINDS] = {
    {REQUESTS CHANGED("requests", REQUEST_JOINS), REQUESTS ADDED("requests", REQUEST_JOINS), request_texts,
     COUNT(request_texts)},
    {DECISIONS CHANGED("decisions", ""), DECISIONS ADDED("decisions", ""), decision_texts,
     COUNT(decision_texts)},
};

int feed_open(struct feed *feed, struct ledger *ledger, struct error *err) {
    /* A version is the epoch plus a count of changes, which never come as fast as this. */
    enum { EPOCH_TICKS_A_MS = 100 };
    *feed = (struct feed){.ledger = ledger};
    ledger_begin(ledger);
    /* A request that no transcript has shown yet has no key, and must not be renamed when it gets one. */
    sql_run(ledger,
            "INSERT INTO feed_names SELECT id, random() FROM requests NOT INDEXED"
            " WHERE id > (SELECT request FROM feed) AND key ISNULL",
            NO_VALUES);
    sql_run(
        ledger,
        "UPDATE feed SET epoch = iif(epoch, epoch, ?), request = (SELECT coalesce(max(id), 0) FROM requests),"
        " decision = (SELECT coalesce(max(id), 0) FROM decisions)",
        VALUES(INTEGER(clock_now_ms() * EPOCH_TICKS_A_MS)));
    if (ledger_commit(ledger, err) < 0)
        return -1;
    ledger_read_once(ledger, true);
    ledger_begin_reading(ledger);
    struct rows rows = sql_query(ledger, "SELECT request, decision, changes, epoch FROM feed", NO_VALUES);
    while (sql_next(&rows)) {
        for (int kind = 0; kind < FEED_KINDS; kind++)
            feed->end[kind] = (struct feed_place){sql_integer(&rows, kind), sql_integer(&rows, FEED_KINDS)};
        feed->epoch = sql_integer(&rows, FEED_KINDS + 1);
    }
    return ledger_status(ledger, err);
}

void feed_close(struct feed *feed) {
    struct error ignored; /* each read has reported its own */
    ledger_end_reading(feed->ledger, &ignored);
    ledger_read_once(feed->ledger, false);
}

bool feed_has_more(const struct feed *feed, enum feed_kind kind, struct feed_place place) {
    return place.row < feed->end[kind].row || place.change < feed->end[kind].change;
}

int feed_read(const struct feed *feed, enum feed_kind kind, struct feed_place *place, int64_t most,
              feed_visitor *visit, void *context, struct error *err) {
    const struct source *source = &sources[kind];
    const struct feed_place *end = &feed->end[kind];
    bool changed = place->change < end->change;
    int64_t *reached = changed ? &place->change : &place->row;
    union feed_value values[COUNT(request_texts) + COUNT(decision_texts)];
    struct rows rows = sql_query(
        feed->ledger, changed ? source->changed : source->added,
        VALUES(INTEGER(kind), INTEGER(place->row), INTEGER(place->change), INTEGER(most), INTEGER(end->row)));
    for (; sql_next(&rows); most--) {
        for (int i = 0; i < source->columns; i++) {
            if (source->is_text[i])
                values[i].text = sql_bytes(&rows, ROW_VALUES + i);
            else
                values[i].number = sql_real(&rows, ROW_VALUES + i);
        }
        struct feed_row row = {kind,
                               (uint64_t)sql_integer(&rows, ROW_NAME),
                               feed->epoch + sql_integer(&rows, ROW_CHANGE),
                               sql_integer(&rows, ROW_AT),
                               sql_bytes(&rows, ROW_FOLDER),
                               values};
        if (kind == FEED_DECISIONS) /* their ids start again when the ledger is erased */
            row.name = str_mix(row.name, (struct str){(const char *)&row.at, sizeof(row.at)});
        visit(context, &row);
        *reached = sql_integer(&rows, changed ? ROW_CHANGE : ROW_ID);
    }
    if (most > 0)
        *reached = changed ? end->change : end->row;
    return ledger_status(feed->ledger, err);
}

int feed_aliases(const struct feed *feed, void (*visit)(void *context, struct feed_alias alias),
                 void *context, struct error *err) {
    struct rows rows = sql_query(
        feed->ledger,
        "SELECT key, name FROM feed_names CROSS JOIN requests ON id = request WHERE +key NOTNULL", NO_VALUES);
    while (sql_next(&rows))
        visit(context, (struct feed_alias){(uint64_t)sql_integer(&rows, 0), (uint64_t)sql_integer(&rows, 1)});
    return ledger_status(feed->ledger, err);
}
