#include "ledger/host_prices.h"

#include "ledger/sql.h"

void ledger_keep_host_price(struct ledger *ledger, const char *model) {
    struct price price;
    if (!is_set(model) || !price_find(model, &price) || !price.hosts_own)
        return;
    const struct rates *rates = &price.rates;
    sql_run(ledger, "REPLACE INTO host_prices VALUES (?, ?, ?, ?, ?, ?, ?)",
            VALUES(TEXT(model), REAL(rates->input), REAL(rates->output), REAL(rates->read),
                   REAL(rates->write_5m), REAL(rates->write_1h), INTEGER(price.window)));
}

const struct price *ledger_host_price(struct arena *arena, struct ledger *ledger, const char *model) {
    struct price *price = NULL;
    struct rows rows = sql_query(
        ledger, "SELECT input, output, read, write_5m, write_1h, context FROM host_prices WHERE model = ?",
        VALUES(TEXT(model)));
    while (sql_next(&rows)) {
        price = ARENA_NEW(arena, struct price, 1);
        *price = (struct price){.rates = {sql_real(&rows, 0), sql_real(&rows, 1), sql_real(&rows, 2),
                                          sql_real(&rows, 3), sql_real(&rows, 4)},
                                .window = sql_integer(&rows, 5),
                                .fast_multiplier = 1,
                                .us_only_multiplier = 1,
                                .hosts_own = true};
    }
    return price;
}
