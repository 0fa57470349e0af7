#include "ledger/answers.h"

#include "ledger/sql.h"

#include <string.h>

struct map ledger_answers(struct arena *arena, struct ledger *ledger) {
    struct map answers = {0};
    struct rows rows = sql_query(ledger, "SELECT key, numbers FROM answers WHERE length(numbers) = ?",
                                 VALUES(INTEGER(ANSWER_NUMBERS * sizeof(float))));
    while (sql_next(&rows)) {
        struct answer_entry *answer = ARENA_NEW(arena, struct answer_entry, 1);
        answer->key = (uint64_t)sql_integer(&rows, 0);
        memcpy(answer->numbers, sql_bytes(&rows, 1).ptr, sizeof(answer->numbers));
        map_put(&answers, answer->key, answer);
    }
    return answers;
}

int ledger_add_answers(struct ledger *ledger, const struct answer_entry *first, struct error *err) {
    if (!first)
        return 0;
    ledger_begin(ledger);
    for (const struct answer_entry *each = first; each; each = each->next) {
        struct str numbers = {(const char *)each->numbers, sizeof(each->numbers)};
        sql_run(ledger, "REPLACE INTO answers VALUES (?, ?)", VALUES(INTEGER(each->key), BYTES(numbers)));
    }
    return ledger_commit(ledger, err);
}
