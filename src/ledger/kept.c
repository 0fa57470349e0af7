#include "ledger/kept.h"

#include "ledger/history.h"
#include "ledger/sql.h"

int ledger_kept(struct ledger *ledger, struct kept *kept, struct error *err) {
    ledger_begin_reading(ledger);
    *kept = (struct kept){
        .requests = sql_run(ledger, "SELECT count(*) FROM requests", NO_VALUES),
        .first_at = sql_run(ledger, "SELECT min(at) FROM requests", NO_VALUES),
        .sessions = sql_run(ledger, "SELECT count(DISTINCT session) FROM threads", NO_VALUES),
        .prompts = sql_run(ledger, "SELECT count(*) FROM moments WHERE NOT is_compaction", NO_VALUES),
        .prompt_texts = sql_run(ledger, "SELECT count(*) FROM moments WHERE text != ''", NO_VALUES),
        .decisions = sql_run(ledger, "SELECT count(*) FROM decisions", NO_VALUES),
    };
    return ledger_end_reading(ledger, err);
}

struct prompt_place ledger_prompt_place(struct arena *arena, struct ledger *ledger, int64_t moment) {
    struct prompt_place place = {0};
    struct rows rows = sql_query(
        ledger,
        "SELECT host, path, locator, key, text FROM moments LEFT JOIN sources ON sources.id = source"
        " WHERE moments.id = ?",
        VALUES(INTEGER(moment)));
    while (sql_next(&rows)) {
        const char *host = sql_text(arena, &rows, 0);
        place = (struct prompt_place){host, sql_text(arena, &rows, 1), sql_integer(&rows, 2),
                                      (uint64_t)sql_integer(&rows, 3) ^ ledger_key_mask(host),
                                      sql_text(arena, &rows, 4)};
    }
    return place;
}

size_t ledger_prompts_without_text(struct ledger *ledger, int64_t after, int64_t *moments, size_t most) {
    size_t count = 0;
    struct rows rows = sql_query(
        ledger,
        "SELECT id FROM moments WHERE id > ? AND text ISNULL AND NOT is_compaction ORDER BY id LIMIT ?",
        VALUES(INTEGER(after), INTEGER(most)));
    while (sql_next(&rows))
        moments[count++] = sql_integer(&rows, 0);
    return count;
}

void ledger_keep_prompt_text(struct ledger *ledger, int64_t moment, const char *text) {
    sql_run(ledger, "UPDATE moments SET text = coalesce(?, '') WHERE id = ?",
            VALUES(TEXT(text), INTEGER(moment)));
}

int ledger_erase_prompt_texts(struct ledger *ledger, struct error *err) {
    if (!sql_run(ledger, "SELECT EXISTS (SELECT 1 FROM moments WHERE text NOTNULL)", NO_VALUES))
        return ledger_status(ledger, err);
    /* They are empty rather than null until the file is clean, so that a run that is stopped is taken up
     * again. */
    ledger_begin(ledger);
    sql_run(ledger, "UPDATE moments SET text = '' WHERE text NOTNULL", NO_VALUES);
    if (ledger_commit(ledger, err) < 0 || ledger_scrub(ledger, err) < 0)
        return -1;
    ledger_begin(ledger);
    sql_run(ledger, "UPDATE moments SET text = NULL WHERE text = ''", NO_VALUES);
    return ledger_commit(ledger, err);
}

int ledger_erase_history(struct ledger *ledger, struct error *err) {
    static const char *const steps[] = {
        "DELETE FROM requests",
        "DELETE FROM quarters",
        "UPDATE quarters_hold SET request = 0",
        "DELETE FROM sums",
        "DELETE FROM shares",
        "DELETE FROM dear_prompts",
        "DELETE FROM digests",
        "DELETE FROM session_savings",
        "DELETE FROM host_prices",
        "UPDATE summed SET request = 0, moment = 0, erasures = erasures + 1",
        "DELETE FROM answers",
        "DELETE FROM moments",
        "DELETE FROM threads",
        "DELETE FROM sources",
        "DELETE FROM extensions",
        "DELETE FROM extension_loads",
        "DELETE FROM extension_sources",
        "UPDATE extension_survey SET (asked_at, done_at) = (0, 0)",
        "DELETE FROM decisions",
        "DELETE FROM compactions",
        "DELETE FROM guards",
        "DELETE FROM runs",
        "DELETE FROM hints",
        "DELETE FROM feed_changes",
        "DELETE FROM feed_names",
        "UPDATE feed SET (epoch, request, decision, changes) = (0, 0, 0, 0)",
        "DELETE FROM failures",
        "DELETE FROM consultations",
        "UPDATE counters_from SET (at, decision, failure, request, consultation) = (0, 0, 0, 0, 0)",
    };
    ledger_begin(ledger);
    for (size_t i = 0; i < COUNT(steps); i++)
        sql_run(ledger, steps[i], NO_VALUES);
    return ledger_commit(ledger, err) < 0 ? -1 : ledger_scrub(ledger, err);
}
