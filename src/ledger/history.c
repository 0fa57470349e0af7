#include "ledger/history.h"

#include "ledger/sql.h"

#include <string.h>

uint64_t ledger_key_mask(const char *host) {
    return str_mix(0, str_from(host));
}

void ledger_add_moment(struct ledger *ledger, int64_t source, const struct moment_entry *moment) {
    /* The last place where a prompt was seen is the likeliest to be there still. */
    sql_run(ledger,
            "INSERT INTO moments (key, at, thread, is_compaction, command, source, locator) VALUES (?, ?, ?, "
            "?, ?, ?, ?)"
            " ON CONFLICT (key) DO UPDATE SET source = excluded.source, locator = excluded.locator,"
            " thread = iif(excluded.at < at, excluded.thread, thread), at = min(at, excluded.at),"
            " text = nullif(text, '')",
            VALUES(INTEGER(moment->key), INTEGER(moment->at), INTEGER(moment->thread),
                   INTEGER(moment->is_compaction), TEXT(moment->command), INTEGER(source),
                   INTEGER(moment->locator)));
}

struct source_entry ledger_source(struct ledger *ledger, const char *path) {
    struct source_entry source = {.id = (int64_t)str_mix(0, str_from(path))};
    struct rows rows = sql_query(
        ledger, "SELECT signature, size, read_to, fingerprint, damaged_lines FROM sources WHERE id = ?",
        VALUES(INTEGER(source.id)));
    while (sql_next(&rows))
        source = (struct source_entry){source.id,
                                       (uint64_t)sql_integer(&rows, 0),
                                       (uint64_t)sql_integer(&rows, 1),
                                       (uint64_t)sql_integer(&rows, 2),
                                       (uint64_t)sql_integer(&rows, 3),
                                       sql_integer(&rows, 4)};
    return source;
}

void ledger_source_memory(struct ledger *ledger, int64_t id, char *bytes, size_t size) {
    struct rows rows = sql_query(ledger, "SELECT memory FROM sources WHERE id = ?", VALUES(INTEGER(id)));
    while (sql_next(&rows)) {
        struct str saved = str_slice(sql_bytes(&rows, 0), 0, size);
        if (saved.len)
            memcpy(bytes, saved.ptr, saved.len);
    }
}

void ledger_save_source(struct ledger *ledger, const char *host, const char *path,
                        const struct source_entry *source, struct str memory) {
    while (memory.len && memory.ptr[memory.len - 1] == '\0')
        memory.len--;
    sql_run(
        ledger,
        "REPLACE INTO sources (id, signature, size, read_to, fingerprint, damaged_lines, host, path, memory)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        VALUES(INTEGER(source->id), INTEGER(source->signature), INTEGER(source->size),
               INTEGER(source->read_to), INTEGER(source->fingerprint), INTEGER(source->damaged_lines),
               TEXT(host), TEXT(path), BYTES(memory)));
}
