#include "ledger/summary.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "ledger/digest.h"
#include "ledger/entries.h"
#include "ledger/quarters.h"
#include "ledger/sql.h"
#include "settings/paths.h"

#include <unistd.h>

struct summing {
    struct ledger *ledger;
    int64_t session;
    const char *repository;
};

#define PLACE(summing) INTEGER((summing)->session), TEXT((summing)->repository)

static void add_share(const struct summing *summing, enum share_kind kind, struct sql_value name,
                      const char *model, const struct sum *sum) {
    sql_run(summing->ledger,
            "INSERT INTO shares VALUES (?, ?, ?, coalesce(?, ''), coalesce(?, ''), ?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(PLACE(summing), INTEGER(kind), name, TEXT(model), INTEGER(sum->requests),
                   INTEGER(sum->unpriced), REAL(sum->usd), INTEGER(sum->input), INTEGER(sum->output),
                   INTEGER(sum->cache_read), INTEGER(sum->write_5m), INTEGER(sum->write_1h)));
}

static void add_tally(const struct summing *summing, enum share_kind kind, const char *name,
                      const struct tally *tally) {
    for (const struct model_sum *each = tally->models; each; each = each->next)
        add_share(summing, kind, (struct sql_value)TEXT(name), each->model, &each->sum);
}

static void add_prompt(const struct summing *summing, const struct prompt_cost *prompt) {
    struct buf models = {0};
    json_open_object(&models, NULL);
    for (const struct model_sum *each = prompt->tally.models; each; each = each->next)
        json_put_number(&models, each->model, sum_usd(&each->sum));
    json_close_object(&models);
    const struct sum *sum = &prompt->tally.sum;
    sql_run(summing->ledger,
            "INSERT INTO dear_prompts VALUES (?, ?, ?, ?, coalesce(?, ''), ?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(prompt->moment), PLACE(summing), INTEGER(prompt->at), TEXT(prompt->command),
                   REAL(sum_usd(sum)), INTEGER(sum->requests), INTEGER(sum->unpriced),
                   INTEGER(prompt->agents), INTEGER(prompt->rebuilds.count),
                   INTEGER(prompt->rebuilds.unpriced), REAL(prompt->rebuilds.extra_usd), TEXT(models.ptr)));
    buf_free(&models);
}

/* Only a session's dearest, and its dearest of each command, can be the dearest of all. */
static void add_prompts(const struct summing *summing, const struct causes *causes) {
    struct map commands = {0};
    for (size_t i = 0; i < causes->prompt_count; i++) {
        struct prompt_cost *prompt = &causes->prompts[i];
        uint64_t command = str_mix(0, str_from(prompt->command));
        if (i < DEAREST_PROMPTS || !map_get(&commands, command))
            add_prompt(summing, prompt);
        map_put(&commands, command, prompt);
    }
    map_free(&commands);
}

static void add_causes(const struct summing *summing, const struct causes *causes) {
    add_tally(summing, SHARE_MODEL, NULL, &causes->days.total);
    for (const struct command_cost *each = causes->commands; each < causes->commands + causes->command_count;
         each++) {
        add_tally(summing, SHARE_COMMAND, each->name, &each->tally);
        add_share(summing, SHARE_RUNS, (struct sql_value)TEXT(each->name), NULL,
                  &(struct sum){each->runs, .unpriced = each->runs - each->priced_runs});
    }
    for (enum rebuild_cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const struct rebuild_sum *sum = &causes->rebuild_totals.by_cause[cause];
        if (sum->count)
            add_share(summing, SHARE_REBUILDS, (struct sql_value)INTEGER(cause), NULL,
                      &(struct sum){sum->count, sum->unpriced, sum->extra_usd, .input = sum->tokens});
    }
    add_prompts(summing, causes);
}

#define ADD(column) " " column " = " column " + excluded." column

/* `sign` is 1 to add the session's shares to the sums, and -1 to take them out. */
static void count_shares(const struct summing *summing, int sign) {
    sql_run(
        summing->ledger,
        "INSERT INTO sums SELECT iif(its_own, repository, ''), kind, name, model, ?2 * count, ?2 * unpriced,"
        " ?2 * usd, ?2 * input, ?2 * output, ?2 * cache_read, ?2 * write_5m, ?2 * write_1h"
        " FROM (SELECT 0 AS its_own UNION SELECT 1) CROSS JOIN shares WHERE session = ?1 ON CONFLICT DO "
        "UPDATE SET" ADD("count") "," ADD("unpriced") "," ADD("usd") "," ADD("input") "," ADD(
            "output") "," ADD("cache_read") "," ADD("write_5m") "," ADD("write_1h"),
        VALUES(INTEGER(summing->session), INTEGER(sign)));
}

static void sum_session(struct arena *arena, struct ledger *ledger, const char *host, const char *session,
                        int64_t recent_from) {
    struct books books = books_of_session(arena, ledger, host, session);
    struct causes causes = digest_store(&books);
    const char *folder = books.only_session ? books.only_session->folder : NULL;
    struct summing summing = {ledger, ledger_thread_id(host, str_from(session), STR("")),
                              folder ? paths_repository(arena, folder) : "unknown"};
    count_shares(&summing, -1);
    sql_run(ledger, "DELETE FROM shares WHERE session = ?", VALUES(INTEGER(summing.session)));
    sql_run(ledger, "DELETE FROM dear_prompts WHERE session = ?", VALUES(INTEGER(summing.session)));
    add_causes(&summing, &causes);
    if (causes.days.total.sum.last_at >= recent_from)
        sql_run(
            ledger,
            "INSERT INTO shares SELECT ?3, ?4, ?5, at / ?6, '', count(*), total(usd ISNULL), total(usd),"
            " 0, 0, 0, 0, 0" SESSION_REQUESTS " GROUP BY 4",
            VALUES(TEXT(host), TEXT(session), PLACE(&summing), INTEGER(SHARE_QUARTER), INTEGER(QUARTER_MS)));
    count_shares(&summing, 1);
    sql_run(ledger,
            "UPDATE threads SET stale = 0, summed_to = (SELECT max(id) FROM requests) WHERE" OF_SESSION,
            VALUES(TEXT(host), TEXT(session)));
    books_free(&books);
}

static bool sum_a_stale_session(struct ledger *ledger, int64_t recent_from) {
    struct arena arena = {0};
    const char *host = NULL;
    const char *session = NULL;
    struct rows rows = sql_query(ledger, "SELECT host, session FROM threads WHERE stale LIMIT 1", NO_VALUES);
    while (sql_next(&rows)) {
        host = sql_text(&arena, &rows, 0);
        session = sql_text(&arena, &rows, 1);
    }
    if (host)
        sum_session(&arena, ledger, host, session, recent_from);
    arena_free(&arena);
    return host;
}

/* Triggers mark the threads whose rows change. New rows are found here, so that an import pays nothing. */
static void mark_what_is_new(struct ledger *ledger) {
    sql_run(
        ledger,
        "UPDATE threads SET stale = 1 WHERE id IN (SELECT thread FROM moments WHERE id >"
        " (SELECT moment FROM summed)) OR summed_to < (SELECT max(last) FROM runs WHERE owner = threads.id)",
        NO_VALUES);
    sql_run(ledger,
            "UPDATE summed SET request = (SELECT coalesce(max(id), 0) FROM requests),"
            " moment = (SELECT coalesce(max(id), 0) FROM moments)",
            NO_VALUES);
}

/* Quarters are read only for the last week. The clock may be ahead, so the latest request has a say too. */
static int64_t start_of_recent(struct ledger *ledger) {
    enum { RECENT_DAYS = 14 };
    return sql_run(ledger, "SELECT min(at, ?) FROM requests ORDER BY id DESC LIMIT 1",
                   VALUES(INTEGER(clock_now_ms()))) -
           (int64_t)RECENT_DAYS * DAY_MS;
}

int summary_update(struct ledger *ledger, struct error *err) {
    /* Each commit rewrites pages all over the indexes. One comes at once if another writer waits. */
    enum { TRANSACTION_MS = 1000 };
    ledger_begin(ledger);
    int64_t recent_from = start_of_recent(ledger);
    mark_what_is_new(ledger);
    digests_mark_outdated(ledger);
    for (bool more = true;; ledger_begin(ledger)) {
        int64_t commit_at = clock_now_ms() + TRANSACTION_MS;
        do
            more = sum_a_stale_session(ledger, recent_from);
        while (more && clock_now_ms() < commit_at && !ledger_is_awaited(ledger));
        int status = ledger_commit(ledger, err);
        if (status < 0 || !more)
            return status;
        usleep(PAUSE_FOR_OTHER_WRITERS_US);
    }
}
