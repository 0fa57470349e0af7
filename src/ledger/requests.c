/* Writing requests, whether they are seen live or found in a history, so that each counts once. */
#include "ledger/history.h"

#include "base/clock.h"
#include "ledger/host_prices.h"
#include "ledger/sql.h"
#include "money/model_id.h"
#include "money/price.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

int64_t ledger_thread_id(const char *host, struct str session, struct str agent) {
    return (int64_t)str_mix(str_mix(ledger_key_mask(host), session), agent);
}

int64_t ledger_add_thread(struct ledger *ledger, const struct thread_entry *thread) {
    /* Named as Claude Code names a project's folder. */
    struct buf project = {0};
    buf_add_text(&project, or_else(thread->project, or_else(thread->folder, "")));
    for (size_t i = 0; i < project.len && !is_set(thread->project); i++)
        project.ptr[i] = isalnum((unsigned char)project.ptr[i]) ? project.ptr[i] : '-';
    int64_t id = ledger_thread_id(thread->host, str_from(thread->session), str_from(thread->agent));
    sql_run(
        ledger,
        "INSERT INTO threads (id, host, session, agent, folder, project, mixed) VALUES (?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET folder = coalesce(folder, ?5), project = ?6"
        " WHERE project ISNULL OR (folder ISNULL AND ?5 NOTNULL)",
        VALUES(INTEGER(id), TEXT(thread->host), TEXT(thread->session), TEXT(thread->agent),
               TEXT(thread->folder), TEXT(project.ptr), INTEGER(thread->mixed)));
    buf_free(&project);
    return id;
}

/* The last model's price, as requests come in runs. */
struct pricer {
    const char *model;
    bool priced;
    struct price price;
};

/* A host that records a cost knows what its provider charges, so only the user's own price beats it. */
static double usd_of(struct pricer *pricer, const struct request_entry *request) {
    if (!pricer->model || (pricer->model != request->model && !same_text(pricer->model, request->model)))
        pricer->priced = price_find(request->model, &pricer->price);
    pricer->model = request->model;
    if (request->host_usd > 0 && !(pricer->priced && pricer->price.users_own))
        return request->host_usd;
    return pricer->priced ? price_apply(&pricer->price, &request->usage) : NAN;
}

#define USAGE_COLUMNS \
    "input, output, cache_read, write_5m, write_1h, web_searches, fast, us_only, is_sum, host_usd"
#define USAGE_VALUES(request)                                                                                \
    INTEGER((request)->usage.input), INTEGER((request)->usage.output), INTEGER((request)->usage.cache_read), \
        INTEGER((request)->usage.write_5m), INTEGER((request)->usage.write_1h),                              \
        INTEGER((request)->usage.web_searches), INTEGER((request)->usage.fast),                              \
        INTEGER((request)->usage.us_only), INTEGER((request)->usage.is_sum),                                 \
        REAL((request)->host_usd > 0 ? (request)->host_usd : NAN)

static struct request_entry stored_usage(const struct rows *rows) {
    return (struct request_entry){
        .usage = {sql_integer(rows, 0), sql_integer(rows, 1), sql_integer(rows, 2), sql_integer(rows, 3),
                  sql_integer(rows, 4), sql_integer(rows, 5), sql_integer(rows, 6), sql_integer(rows, 7),
                  sql_integer(rows, 8)},
        .host_usd = fmax(sql_real(rows, 9), 0),
    };
}

/* A live request has no id, so it is known by its conversation and its prompt's counts. */
#define SAME_REQUEST                                               \
    " cache_read = ?2 AND input = ?3 AND write_5m + write_1h = ?4" \
    " AND (SELECT session FROM threads WHERE id = thread) = (SELECT session FROM threads WHERE id = ?1)"
#define LIKEST_FIRST " ORDER BY model != ?5, thread != ?1, output != ?6, abs(at - ?7)"
#define LIKENESS(request)                                                                              \
    INTEGER((request)->thread), INTEGER((request)->usage.cache_read), INTEGER((request)->usage.input), \
        INTEGER((request)->usage.write_5m + (request)->usage.write_1h), TEXT((request)->model),        \
        INTEGER((request)->usage.output), INTEGER((request)->at)

static void merge(struct ledger *ledger, struct pricer *pricer, const struct request_entry *request) {
    struct request_entry merged = {0};
    struct rows rows = sql_query(ledger, "SELECT " USAGE_COLUMNS ", at FROM requests WHERE key = ?",
                                 VALUES(INTEGER(request->key)));
    while (sql_next(&rows)) {
        merged = stored_usage(&rows);
        merged.at = sql_integer(&rows, 10);
    }
    struct usage before = merged.usage;
    usage_take_largest(&merged.usage, &request->usage);
    if (usage_equal(&before, &merged.usage) && request->host_usd <= merged.host_usd &&
        request->at >= merged.at)
        return;
    merged.host_usd = fmax(merged.host_usd, request->host_usd);
    merged.model = request->model;
    /* A fork's copy may have been met before the original. */
    if (request->at < merged.at)
        sql_run(ledger,
                "UPDATE requests SET thread = ?, model = ?, effort = coalesce(?, effort) WHERE key = ?",
                VALUES(INTEGER(request->thread), TEXT(request->model), TEXT(request->effort),
                       INTEGER(request->key)));
    sql_run(ledger,
            "UPDATE requests SET (" USAGE_COLUMNS
            ", usd, at) = (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, min(at, ?)) WHERE key = ?",
            VALUES(USAGE_VALUES(&merged), REAL(usd_of(pricer, &merged)), INTEGER(request->at),
                   INTEGER(request->key)));
}

static void claim_live(struct ledger *ledger, const struct request_entry *request) {
    struct arena arena = {0};
    int64_t id = 0;
    struct rows rows = sql_query(ledger,
                                 "SELECT id, model FROM requests INDEXED BY requests_seen_only_live"
                                 " WHERE key ISNULL AND" SAME_REQUEST LIKEST_FIRST,
                                 VALUES(LIKENESS(request)));
    /* A history may spell the model another way, or not name it. */
    while (sql_next(&rows))
        if (!id &&
            (!is_set(request->model) || model_same(request->model, or_else(sql_text(&arena, &rows, 1), ""))))
            id = sql_integer(&rows, 0);
    arena_free(&arena);
    if (id)
        sql_run(ledger, "UPDATE OR IGNORE requests SET key = ?, at = ?, thread = ? WHERE id = ?",
                VALUES(INTEGER(request->key), INTEGER(request->at), INTEGER(request->thread), INTEGER(id)));
}

#define INSERT_FOUND \
    "INSERT OR IGNORE INTO requests (key, at, thread, model, effort, seen, usd, " USAGE_COLUMNS ") VALUES "
#define FOUND_ROW "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
#define FOUR(row) row "," row "," row "," row
enum { FOUND_COLUMNS = 17, ROWS_AT_ONCE = 16 };

/* Starting a statement costs as much as inserting a row. `count` is 1 or ROWS_AT_ONCE. */
static void insert_found(struct ledger *ledger, struct pricer *pricer, const struct request_entry *requests,
                         size_t count, bool by_hook) {
    struct sql_value values[ROWS_AT_ONCE * FOUND_COLUMNS];
    for (size_t i = 0; i < count; i++) {
        const struct request_entry *request = &requests[i];
        struct sql_value row[FOUND_COLUMNS] = {
            INTEGER(request->key),         INTEGER(request->at),
            INTEGER(request->thread),      TEXT(request->model),
            TEXT(request->effort),         INTEGER(by_hook ? SEEN_BY_HOOK : SEEN_IN_HISTORY),
            REAL(usd_of(pricer, request)), USAGE_VALUES(request)};
        memcpy(values + i * FOUND_COLUMNS, row, sizeof(row));
    }
    sql_run(ledger, count == 1 ? INSERT_FOUND FOUND_ROW : INSERT_FOUND FOUR(FOUR(FOUND_ROW)), values,
            count * FOUND_COLUMNS);
    if (sql_changed(ledger) == count)
        return;
    for (size_t i = 0; i < count; i++)
        merge(ledger, pricer, &requests[i]);
}

/* Notes that the rows added since `last_before` belong to these requests' threads. */
static void add_runs(struct ledger *ledger, const struct request_entry *requests, size_t count,
                     int64_t last_before) {
    enum { FEW_CHANGES = 8 };
    int64_t last = ledger_request_count(ledger);
    if (last == last_before)
        return;
    size_t changes = 0;
    for (size_t i = 1; i < count; i++)
        changes += requests[i].thread != requests[i - 1].thread;
    /* Finding each thread's own stretch slows an import, but without it all the rows are read for each. */
    if (changes > FEW_CHANGES) {
        sql_run(ledger,
                "INSERT OR IGNORE INTO runs SELECT thread, max(id), min(id) FROM requests WHERE id > ?"
                " GROUP BY thread",
                VALUES(INTEGER(last_before)));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || requests[i].thread != requests[i - 1].thread)
            sql_run(ledger, "INSERT OR IGNORE INTO runs VALUES (?, ?, ?)",
                    VALUES(INTEGER(requests[i].thread), INTEGER(last), INTEGER(last_before + 1)));
    }
}

void ledger_add_found_requests(struct ledger *ledger, const struct request_entry *requests, size_t count,
                               bool by_hook) {
    bool any_live =
        count &&
        sql_run(ledger,
                "SELECT EXISTS (SELECT 1 FROM requests INDEXED BY requests_seen_only_live WHERE key ISNULL)",
                NO_VALUES);
    for (size_t i = 0; any_live && i < count; i++) {
        if (!requests[i].usage.is_sum &&
            sql_run(ledger,
                    "SELECT 1 FROM requests INDEXED BY requests_seen_only_live WHERE key ISNULL"
                    " AND cache_read = ? LIMIT 1",
                    VALUES(INTEGER(requests[i].usage.cache_read))))
            claim_live(ledger, &requests[i]);
    }
    struct pricer pricer = {0};
    int64_t last_before = ledger_request_count(ledger);
    for (size_t done = 0, rows = 0; done < count; done += rows) {
        rows = count - done >= ROWS_AT_ONCE ? ROWS_AT_ONCE : 1;
        insert_found(ledger, &pricer, requests + done, rows, by_hook);
    }
    add_runs(ledger, requests, count, last_before);
}

/* The rows of a series have neighbouring keys, which lets the index of keys find them. */
enum { SERIES_BITS = 0xFFFFF };

static int64_t growth(const struct rows *sums, int column, int64_t total, int64_t ceiling) {
    int64_t of_model = total - sql_integer(sums, column);
    int64_t of_all = ceiling - sql_integer(sums, column + 1);
    int64_t least = of_model < of_all ? of_model : of_all;
    return least > 0 ? least : 0;
}

#define SUMS(column) "total(iif(of_model, " column ", 0)), total(" column "), "
/*
 * A total holds the thread's live requests too. The host has booked each under the model that it meant to
 * use, and without the provider.
 */
#define COUNTED_ALREADY                                                                                     \
    "(SELECT model = ?3 AS of_model, * FROM requests WHERE key BETWEEN ?1 AND ?2 AND is_sum"                \
    " UNION ALL SELECT substr(coalesce(routed_from, model), -1 - length(?3)) = '/' || ?3, * FROM requests"  \
    "  WHERE id IN (SELECT id FROM runs CROSS JOIN requests ON id BETWEEN first AND last WHERE owner = ?4)" \
    "  AND +thread = ?4 AND +key ISNULL)"

void ledger_add_totals(struct ledger *ledger, const struct total_entry *totals, size_t count) {
    const double rounding_usd = 1e-9;
    for (const struct total_entry *total = totals; total < totals + count; total++) {
        struct request_entry grown = total->of_model;
        struct usage *usage = &grown.usage;
        const struct usage *ceiling = &total->ceiling.usage;
        grown.key &= ~(int64_t)SERIES_BITS;
        struct rows sums =
            sql_query(ledger,
                      "SELECT " SUMS("input") SUMS("output") SUMS("cache_read") SUMS("write_5m + write_1h")
                          SUMS("host_usd") "count(key), count(*) FROM " COUNTED_ALREADY,
                      VALUES(INTEGER(grown.key), INTEGER(grown.key | SERIES_BITS), TEXT(grown.model),
                             INTEGER(grown.thread)));
        while (sql_next(&sums)) {
            usage->input = growth(&sums, 0, usage->input, ceiling->input);
            usage->output = growth(&sums, 2, usage->output, ceiling->output);
            usage->cache_read = growth(&sums, 4, usage->cache_read, ceiling->cache_read);
            usage->write_5m = growth(&sums, 6, usage->write_5m, ceiling->write_5m);
            double usd = fmin(grown.host_usd - sql_real(&sums, 8), total->ceiling.usd - sql_real(&sums, 9));
            /* The host's dollars are at the wrong model's price wherever a live request was routed. */
            bool any_live = sql_integer(&sums, 11) > sql_integer(&sums, 10);
            grown.host_usd = usd > rounding_usd && !any_live ? usd : 0;
            grown.key |= sql_integer(&sums, 10);
        }
        usage->is_sum = true;
        if (usage_prompt_tokens(usage) || usage->output || grown.host_usd > 0)
            ledger_add_found_requests(ledger, &grown, 1, false);
    }
}

/* Marks a live request as such if it is among the rows just up to the id `last`. Without the plus, SQLite
 * would prepare this anew each time, to see whether the value suits a partial index. */
static bool claim_found(struct ledger *ledger, const struct origin *origin,
                        const struct request_entry *request, int64_t last) {
    enum { RECENT_MS = 10 * MINUTE_MS };
    sql_run(ledger,
            "UPDATE requests SET seen = ?8, turn = ?9, purpose = ?10, routed_from = ?11,"
            " effort_routed = nullif(?15, 0), route = ?16 WHERE id = (SELECT id FROM requests"
            " WHERE id > ?17 - ?12 AND id <= ?17 AND +seen = ?13 AND at > ?7 - ?14 AND model = ?5"
            " AND output = ?6 AND" SAME_REQUEST LIKEST_FIRST " LIMIT 1)",
            VALUES(LIKENESS(request), INTEGER(SEEN_LIVE), TEXT(origin->turn), TEXT(request->purpose),
                   TEXT(request->routed_from), INTEGER(LATE_LIVE_ROWS), INTEGER(SEEN_IN_HISTORY),
                   INTEGER(RECENT_MS), INTEGER(request->effort_routed), TEXT(request->route), INTEGER(last)));
    return sql_changed(ledger);
}

void ledger_add_live_request(struct ledger *ledger, const struct origin *origin,
                             const struct request_entry *entry) {
    struct request_entry request = *entry;
    request.at = origin->at;
    /* Or the next change of the price table would leave it unpriced. */
    struct price price;
    if (!(request.host_usd > 0) && price_find(request.model, &price) && price.hosts_own)
        request.host_usd = price_apply(&price, &request.usage);
    ledger_keep_host_price(ledger, request.model);
    ledger_keep_host_price(ledger, request.routed_from);
    bool own = is_set(entry->purpose);
    request.thread = ledger_add_thread(
        ledger, &(struct thread_entry){or_else(origin->host, "farebox"), origin->session,
                                       own ? "farebox" : origin->agent, entry->folder, .mixed = own});
    /* An import may have found it first, and have gone on to other conversations since. */
    int64_t last = ledger_request_count(ledger);
    int64_t last_of_thread =
        sql_run(ledger, "SELECT max(last) FROM runs WHERE owner = ?", VALUES(INTEGER(request.thread)));
    if (claim_found(ledger, origin, &request, last) ||
        (last_of_thread < last && claim_found(ledger, origin, &request, last_of_thread)))
        return;
    sql_run(ledger,
            "INSERT INTO requests (at, thread, model, effort, seen, turn, purpose, routed_from, "
            "effort_routed, route, usd, " USAGE_COLUMNS ")"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(request.at), INTEGER(request.thread), TEXT(request.model), TEXT(request.effort),
                   INTEGER(SEEN_LIVE), TEXT(origin->turn), TEXT(entry->purpose), TEXT(entry->routed_from),
                   INTEGER(entry->effort_routed), TEXT(entry->route),
                   REAL(usd_of(&(struct pricer){0}, &request)), USAGE_VALUES(&request)));
    add_runs(ledger, &request, 1, last);
}

#define LATE_OF_THREAD " id > (SELECT max(id) FROM requests) - ?4 AND thread = ?3"

void ledger_credit_agent(struct ledger *ledger, const struct origin *origin) {
    int64_t thread = ledger_thread_id(origin->host, str_from(origin->session), str_from(origin->agent));
    sql_run(ledger,
            "UPDATE requests SET seen = ?5, routed_from = chosen.own_model, route = chosen.route"
            " FROM (SELECT model, own_model, route, max(id) FROM decisions WHERE" OF_SESSION
            " AND applied AND route LIKE 'sub:%' AND at <= (SELECT min(at) FROM requests WHERE" LATE_OF_THREAD
            ") GROUP BY model) AS chosen WHERE" LATE_OF_THREAD
            " AND seen != ?5 AND requests.model = chosen.model AND chosen.model != chosen.own_model",
            VALUES(TEXT(origin->host), TEXT(origin->session), INTEGER(thread), INTEGER(LATE_LIVE_ROWS),
                   INTEGER(SEEN_LIVE)));
}

int64_t ledger_request_count(struct ledger *ledger) {
    return sql_run(ledger, "SELECT max(id) FROM requests", NO_VALUES);
}

static void price_again(struct ledger *ledger, int64_t after, int64_t until) {
    struct arena arena = {0};
    struct pricer pricer = {0};
    struct rows rows =
        sql_query(ledger, "SELECT " USAGE_COLUMNS ", model, usd, id FROM requests WHERE id > ? AND id <= ?",
                  VALUES(INTEGER(after), INTEGER(until)));
    while (sql_next(&rows)) {
        struct request_entry request = stored_usage(&rows);
        request.model = or_else(sql_text(&arena, &rows, 10), "");
        double usd = usd_of(&pricer, &request);
        double old = sql_real(&rows, 11);
        if (usd != old && !(isnan(usd) && isnan(old)))
            sql_run(ledger, "UPDATE requests SET usd = ? WHERE id = ?",
                    VALUES(REAL(usd), INTEGER(sql_integer(&rows, 12))));
    }
    arena_free(&arena);
}

int ledger_follow_prices(struct ledger *ledger, struct error *err) {
    enum { ROWS_A_COMMIT = 16000 };
    int64_t prices = (int64_t)price_fingerprint();
    if (sql_run(ledger, "SELECT fingerprint FROM prices_used", NO_VALUES) == prices)
        return ledger_status(ledger, err);
    int64_t last = ledger_request_count(ledger);
    for (int64_t done = 0;; done += ROWS_A_COMMIT) {
        bool finished = done + ROWS_A_COMMIT >= last;
        ledger_begin(ledger);
        price_again(ledger, done, done + ROWS_A_COMMIT);
        sql_run(ledger, "UPDATE prices_used SET fingerprint = ?", VALUES(INTEGER(finished ? prices : 0)));
        int status = ledger_commit(ledger, err);
        if (status < 0 || finished)
            return status;
    }
}
