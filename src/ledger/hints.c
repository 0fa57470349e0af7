#include "ledger/hints.h"

#include "ledger/sql.h"

void ledger_add_hint(struct ledger *ledger, const struct origin *origin, const struct hint_entry *entry) {
    const char *kind = hint_kind_names[entry->kind];
    if (entry->tokens)
        sql_run(ledger, "INSERT INTO hints (host, session, kind, used, at, tokens) VALUES (?, ?, ?, ?, ?, ?)",
                VALUES(TEXT(origin->host), TEXT(origin->session), TEXT(kind), INTEGER(entry->used),
                       INTEGER(origin->at), INTEGER(entry->tokens)));
    else
        sql_run(ledger,
                "UPDATE hints SET used = ?4 WHERE id = (SELECT max(id) FROM hints WHERE" OF_SESSION
                " AND kind = ?3)",
                VALUES(TEXT(origin->host), TEXT(origin->session), TEXT(kind), INTEGER(entry->used)));
}

#define SINCE_RESET " FROM hints WHERE kind = ?1 AND at > (SELECT at FROM counters_from)"

struct hint_record ledger_hint_record(struct ledger *ledger, enum hint_kind kind) {
    struct hint_record record = {0};
    struct rows rows = sql_query(ledger,
                                 "SELECT count(*), sum(used), sum(tokens), (SELECT sum(used) FROM"
                                 " (SELECT used" SINCE_RESET " ORDER BY at DESC LIMIT ?2))" SINCE_RESET,
                                 VALUES(TEXT(hint_kind_names[kind]), INTEGER(HINT_TRIALS)));
    while (sql_next(&rows))
        record = (struct hint_record){sql_integer(&rows, 0), sql_integer(&rows, 1), sql_integer(&rows, 2),
                                      sql_integer(&rows, 3)};
    return record;
}
