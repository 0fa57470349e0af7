#include "ledger/quarters.h"

#include "base/map.h"
#include "ledger/request_row.h"
#include "ledger/sql.h"

struct quarter {
    const char *model;
    bool fast;
    struct sum sum;
    struct quarter *next;
};

struct folding {
    struct arena arena;
    struct map by_key;
    struct quarter *quarters;
};

static void fold_row(void *context, struct sqlite3_value **row) {
    struct folding *folding = context;
    struct request_row request = request_row_read(row);
    uint64_t key = str_mix((uint64_t)(request.at / QUARTER_MS) << 16, request.model) + request.usage.fast;
    struct quarter *quarter = map_get(&folding->by_key, key);
    if (!quarter) {
        map_put(&folding->by_key, key, quarter = ARENA_NEW(&folding->arena, struct quarter, 1));
        *quarter = (struct quarter){arena_copy(&folding->arena, request.model), request.usage.fast,
                                    .next = folding->quarters};
        folding->quarters = quarter;
    }
    struct sum sum = sum_of_request(request.at, &request.usage, request.usd);
    sum_add(&quarter->sum, &sum);
}

void quarters_fold(struct ledger *ledger) {
    struct folding folding = {0};
    sql_visit(ledger,
              "SELECT visit(" REQUEST_ROW ") FROM requests WHERE id > (SELECT request FROM quarters_hold)",
              NO_VALUES, fold_row, &folding);
    for (const struct quarter *each = folding.quarters; each; each = each->next) {
        const struct sum *sum = &each->sum;
        sql_run(ledger, "INSERT INTO quarter_sums VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                VALUES(TEXT(each->model), INTEGER(each->fast), INTEGER(sum->requests), INTEGER(sum->unpriced),
                       REAL(sum->usd), INTEGER(sum->input), INTEGER(sum->output), INTEGER(sum->cache_read),
                       INTEGER(sum->write_5m), INTEGER(sum->write_1h), INTEGER(sum->first_at),
                       INTEGER(sum->last_at)));
    }
    if (folding.quarters)
        sql_run(ledger, "UPDATE quarters_hold SET request = (SELECT max(id) FROM requests)", NO_VALUES);
    map_free(&folding.by_key);
    arena_free(&folding.arena);
}

int64_t quarters_read(struct ledger *ledger, quarter_visitor *visit, void *context) {
    struct rows rows = sql_query(ledger, "SELECT * FROM quarter_sums WHERE requests > 0", NO_VALUES);
    while (sql_next(&rows))
        visit(context, sql_bytes(&rows, 0), sql_integer(&rows, 1),
              &(struct sum){sql_integer(&rows, 2), sql_integer(&rows, 3), sql_real(&rows, 4),
                            sql_integer(&rows, 5), sql_integer(&rows, 6), sql_integer(&rows, 7),
                            sql_integer(&rows, 8), sql_integer(&rows, 9), sql_integer(&rows, 10),
                            sql_integer(&rows, 11)});
    return sql_run(ledger, "SELECT request FROM quarters_hold", NO_VALUES);
}
