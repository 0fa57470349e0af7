#include "ledger/summary.h"

#include "ledger/quarters.h"
#include "ledger/sql.h"
#include "settings/paths.h"

#include <math.h>

enum { WEEK_DAYS = 7 };

struct reading {
    struct books *books;
    const char *repository;
    int64_t today;
    struct summary summary;
};

#define SUMS                                                                                            \
    "SELECT count, unpriced, usd, input, output, cache_read, write_5m, write_1h, name, model FROM sums" \
    " WHERE repository = coalesce(?, '') AND kind = ? AND count > 0"
enum { NAME = 8, MODEL };

static struct rows sums_of(const struct reading *r, enum share_kind kind) {
    return sql_query(r->books->ledger, SUMS, VALUES(TEXT(r->repository), INTEGER(kind)));
}

static struct sum sum_in(const struct rows *rows) {
    return (struct sum){
        sql_integer(rows, 0), sql_integer(rows, 1), sql_real(rows, 2),    sql_integer(rows, 3),
        sql_integer(rows, 4), sql_integer(rows, 5), sql_integer(rows, 6), .write_1h = sql_integer(rows, 7)};
}

static void add_to_tally(struct books *books, struct tally *tally, const struct rows *rows) {
    struct sum sum = sum_in(rows);
    tally_add(books->arena, tally, books_name(books, sql_bytes(rows, MODEL)), &sum);
}

static void add_to_days(struct reading *r, int64_t at, const struct sum *sum) {
    int64_t days_ago = r->today - calendar_day(r->books->calendar, at);
    if (days_ago == 0)
        sum_add(&r->summary.today, sum);
    if (days_ago >= 0 && days_ago < WEEK_DAYS)
        sum_add(&r->summary.week, sum);
}

static void read_totals(struct reading *r) {
    struct rows rows = sql_query(r->books->ledger, SUMS " AND name >= ?",
                                 VALUES(TEXT(r->repository), INTEGER(SHARE_QUARTER),
                                        INTEGER((r->today - WEEK_DAYS) * DAY_MS / QUARTER_MS)));
    while (sql_next(&rows)) {
        struct sum sum = sum_in(&rows);
        add_to_days(r, sql_integer(&rows, NAME) * QUARTER_MS, &sum);
    }
    for (rows = sums_of(r, SHARE_MODEL); sql_next(&rows);)
        add_to_tally(r->books, &r->summary.all, &rows);
    for (rows = sums_of(r, SHARE_REBUILDS); sql_next(&rows);) {
        struct sum sum = sum_in(&rows);
        struct rebuild_sum rebuilds = {sum.requests, sum.unpriced, sum.input, sum.usd};
        r->summary.rebuilds.by_cause[(uint64_t)sql_integer(&rows, NAME) % CAUSE_COUNT] = rebuilds;
        rebuild_sum_merge(&r->summary.rebuilds.all, &rebuilds);
    }
}

static bool is_in_repository(const struct reading *r, struct map *by_folder, struct str folder) {
    if (!r->repository || !folder.len)
        return !r->repository;
    uint64_t key = str_mix(0, folder);
    bool *inside = map_get(by_folder, key);
    if (!inside) {
        map_put(by_folder, key, inside = ARENA_NEW(r->books->arena, bool, 1));
        *inside = same_text(paths_repository(r->books->arena, books_name(r->books, folder)), r->repository);
    }
    return *inside;
}

static void add_unsummed_requests(struct reading *r) {
    enum { MOST = 500 };
    struct books *books = r->books;
    struct map by_folder = {0};
    struct rows rows = sql_query(books->ledger,
                                 "SELECT at, usd, model, fast, folder FROM (SELECT * FROM requests WHERE id "
                                 "> (SELECT request FROM summed)"
                                 " ORDER BY id DESC LIMIT ?) AS latest CROSS JOIN threads ON threads.id = "
                                 "thread WHERE latest.id > summed_to",
                                 VALUES(INTEGER(MOST)));
    while (sql_next(&rows)) {
        if (!is_in_repository(r, &by_folder, sql_bytes(&rows, 4)))
            continue;
        struct sum sum = sum_of_request(sql_integer(&rows, 0), &(struct usage){0}, sql_real(&rows, 1));
        const char *model = books_model(books, sql_bytes(&rows, 2), sql_integer(&rows, 3))->name;
        add_to_days(r, sum.first_at, &sum);
        tally_add(books->arena, &r->summary.all, books_name(books, str_from(model)), &sum);
    }
    map_free(&by_folder);
}

static double dearest_run_usd(const struct reading *r, const char *command) {
    double usd = NAN;
    struct rows rows = sql_query(
        r->books->ledger,
        r->repository
            ? "SELECT max(usd) FROM dear_prompts WHERE repository = ?1 AND command = coalesce(?2, '')"
            : "SELECT max(usd) FROM dear_prompts WHERE command = coalesce(?2, '')",
        VALUES(TEXT(r->repository), TEXT(command)));
    while (sql_next(&rows))
        usd = sql_real(&rows, 0);
    return usd;
}

static void read_commands(struct reading *r) {
    struct books *books = r->books;
    struct buf commands = {0};
    for (struct rows rows = sums_of(r, SHARE_RUNS); sql_next(&rows);) {
        struct sum runs = sum_in(&rows);
        struct command_cost *command =
            command_costs_find(&commands, books_name(books, sql_bytes(&rows, NAME)));
        command->runs = runs.requests;
        command->priced_runs = runs.requests - runs.unpriced;
        command->dearest_usd = dearest_run_usd(r, command->name);
        r->summary.prompts += runs.requests;
    }
    for (struct rows rows = sums_of(r, SHARE_COMMAND); sql_next(&rows);)
        add_to_tally(books, &command_costs_find(&commands, books_name(books, sql_bytes(&rows, NAME)))->tally,
                     &rows);
    r->summary.command_count = BUF_COUNT(&commands, struct command_cost);
    r->summary.commands = command_costs_finish(books->arena, &commands);
}

static struct model_sum *models_in(struct books *books, struct str text) {
    struct tally tally = {0};
    struct json models;
    struct error none;
    if (json_parse(text, &models, &none) < 0)
        return NULL;
    for (struct json_cursor each = json_walk(models); json_next(&each);) {
        struct sum sum = sum_of_request(0, &(struct usage){0}, json_number(each.value, NAN));
        tally_add(books->arena, &tally, books_name(books, json_text(books->arena, each.key)), &sum);
    }
    return tally.models;
}

#define DEAR_PROMPTS                                                                              \
    "SELECT moment, at, command, requests, unpriced, coalesce(usd, 0), models, agents, rebuilds," \
    " unpriced_rebuilds, rebuilds_usd, repository FROM dear_prompts"

static void read_dearest(struct reading *r) {
    struct books *books = r->books;
    struct rows rows =
        sql_query(books->ledger,
                  r->repository ? DEAR_PROMPTS " WHERE repository = ?1 ORDER BY usd DESC LIMIT ?2"
                                : DEAR_PROMPTS " ORDER BY usd DESC LIMIT ?2",
                  VALUES(TEXT(r->repository), INTEGER(DEAREST_PROMPTS)));
    while (sql_next(&rows))
        r->summary.dearest[r->summary.dearest_count++] = (struct dear_prompt){
            {sql_integer(&rows, 0), sql_integer(&rows, 1), .command = books_name(books, sql_bytes(&rows, 2)),
             .tally = {{sql_integer(&rows, 3), sql_integer(&rows, 4), .usd = sql_real(&rows, 5)},
                       models_in(books, str_from(sql_text(books->arena, &rows, 6)))},
             .agents = sql_integer(&rows, 7),
             .rebuilds = {sql_integer(&rows, 8), sql_integer(&rows, 9), .extra_usd = sql_real(&rows, 10)}},
            books_name(books, sql_bytes(&rows, 11))};
}

struct summary summary_read(struct books *books, const char *repository, int64_t now) {
    struct reading r = {books, repository, .today = calendar_day(books->calendar, now)};
    struct summary *summary = &r.summary;
    read_totals(&r);
    read_commands(&r);
    read_dearest(&r);
    summary->tips = tips_find(&summary->all, &summary->rebuilds, summary->commands, summary->command_count);
    add_unsummed_requests(&r);
    summary->behind =
        sql_run(books->ledger,
                "SELECT request < (SELECT max(id) FROM requests) OR moment < (SELECT max(id) FROM"
                " moments) OR EXISTS (SELECT 1 FROM threads WHERE stale) FROM summed",
                NO_VALUES);
    return *summary;
}
