#include "ledger/salvage.h"

#include "base/clock.h"
#include "base/file.h"
#include "ledger/image.h"
#include "ledger/sql.h"

#include <sqlite3.h>

/* The other tables are worked out from these. */
static const struct table {
    const char *name;
    bool without_rowid;
} tables[] = {
    {.name = "decisions"}, {.name = "failures"},        {.name = "compactions"},   {.name = "threads"},
    {.name = "requests"},  {.name = "moments"},         {.name = "consultations"}, {.name = "guards"},
    {.name = "hints"},     {.name = "sources"},         {.name = "counters_from"}, {.name = "feed_names"},
    {"refusals", true},    {.name = "extension_loads"}, {"extensions", true},      {"host_prices", true},
};

#define AT_MOST_LAST(column, table) \
    " " column " = min(" column ", (SELECT coalesce(max(id), 0) FROM " table "))"

// clang-format off
static const char settling[] =
    "INSERT INTO runs SELECT thread, max(id), min(id) FROM requests GROUP BY thread;"
    "UPDATE threads SET stale = 1, summed_to = 0;"
    "UPDATE sources SET (signature, size, read_to, fingerprint, damaged_lines, memory) = (0, 0, 0, 0, 0, NULL);"
    "DELETE FROM feed_names WHERE request NOT IN (SELECT id FROM requests);"
    "UPDATE feed SET request = (SELECT coalesce(max(request), 0) FROM feed_names);"
    "UPDATE counters_from SET" AT_MOST_LAST("decision", "decisions") "," AT_MOST_LAST("failure", "failures") ","
        AT_MOST_LAST("request", "requests") "," AT_MOST_LAST("consultation", "consultations") ";"
    "INSERT INTO failures (at, kind, detail) VALUES (%lld, 'ledger', %Q);"
    "COMMIT; PRAGMA journal_mode = WAL";
// clang-format on

struct salvage {
    struct arena arena;
    struct buf image;
    sqlite3 *damaged;
    sqlite3 *fresh;
    int result; /* of the first write that failed */
};

static void write_script(struct salvage *s, const char *sql) {
    if (s->result == SQLITE_OK)
        s->result = sqlite3_exec(s->fresh, sql, NULL, NULL, NULL);
}

/* NULL if it cannot be, which the other calls take for a statement with no rows. */
static sqlite3_stmt *prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    return statement;
}

static bool holds(sqlite3 *db, const char *condition) {
    sqlite3_stmt *query = prepare(db, condition);
    bool is_true = sqlite3_step(query) == SQLITE_ROW && sqlite3_column_int(query, 0);
    sqlite3_finalize(query);
    return is_true;
}

static void open_image(struct salvage *s) {
    sqlite3_close(s->damaged);
    sqlite3_open(":memory:", &s->damaged);
    sqlite3_deserialize(s->damaged, "main", (unsigned char *)s->image.ptr, (int64_t)s->image.len,
                        (int64_t)s->image.len, SQLITE_DESERIALIZE_READONLY);
    sqlite3_exec(s->damaged, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
}

/* In an empty ledger, each page that is no table's or index's first belongs to the schema. */
static void take_schema(struct salvage *s, struct str empty) {
    for (size_t page = 1; page <= empty.len / image_page_size(empty); page++) {
        if (!holds(s->fresh,
                   arena_printf(&s->arena, "SELECT 1 FROM sqlite_schema WHERE rootpage = %zu", page)))
            image_take_page(&s->image, empty, page);
    }
}

static void open_damaged(struct salvage *s, struct str file, struct str log, struct str empty) {
    open_image(s);
    if (holds(s->damaged, "SELECT count(*) FROM sqlite_schema"))
        return;
    /* A new ledger's schema serves if the tables still start where they did, as those of one row show. */
    take_schema(s, empty);
    open_image(s);
    if (holds(s->damaged, "SELECT count(*) = 1 FROM counters_from, summed, feed"))
        return;
    image_assemble(&s->image, file, log, empty);
    image_gather_schema(&s->image, image_page_size(empty));
    open_image(s);
    sqlite3_exec(s->damaged, "PRAGMA writable_schema = ON", NULL, NULL, NULL); /* any part of it will do */
}

/* By name, as the damaged ledger may be an older one. The first column of `rows` is their place. */
static sqlite3_stmt *prepare_insert(struct salvage *s, const char *table, sqlite3_stmt *rows) {
    struct buf sql = {0};
    int count = sqlite3_column_count(rows);
    buf_printf(&sql, "REPLACE INTO %s ", table);
    for (int i = 1; i < count; i++)
        buf_printf(&sql, "%c\"%s\"", i > 1 ? ',' : '(', sqlite3_column_name(rows, i));
    for (int i = 1; i < count; i++)
        buf_add_text(&sql, i > 1 ? ", ?" : ") VALUES (?");
    buf_add_char(&sql, ')');
    return prepare(s->fresh, buf_finish(&sql, &s->arena));
}

/* Copies rows until they end, which gives true, or one cannot be read. Raises `*last` to their places. */
static bool copy_rows(struct salvage *s, sqlite3_stmt *rows, sqlite3_stmt *insert, int64_t *last) {
    int read = SQLITE_ROW;
    while (s->result == SQLITE_OK && (read = sqlite3_step(rows)) == SQLITE_ROW) {
        for (int i = 1; i < sqlite3_column_count(rows); i++)
            sqlite3_bind_value(insert, i, sqlite3_column_value(rows, i));
        sqlite3_step(insert);
        int written = sqlite3_reset(insert);
        if (written != SQLITE_CONSTRAINT && written != SQLITE_MISMATCH) /* else the row itself is bad */
            s->result = written;
        if (sqlite3_column_int64(rows, 0) > *last)
            *last = sqlite3_column_int64(rows, 0);
    }
    sqlite3_reset(rows);
    return read == SQLITE_DONE;
}

/* Past a bad page it leaps ever further, and reads back from where it lands. */
static void copy_around_damage(struct salvage *s, const char *table, sqlite3_stmt *insert, int64_t last) {
    sqlite3_stmt *onward =
        prepare(s->damaged, arena_printf(&s->arena, "SELECT rowid, * FROM %s WHERE rowid > ?", table));
    sqlite3_stmt *back = prepare(
        s->damaged,
        arena_printf(&s->arena, "SELECT rowid, * FROM %s WHERE rowid <= ? AND rowid > ? ORDER BY 1 DESC",
                     table));
    for (int64_t leap = 1, from = last; from < INT64_MAX && s->result == SQLITE_OK;) {
        if (from < 0 && from + leap >= 0) { /* most tables count their rows from here */
            from = -1;
            leap = 1;
        }
        from = from > INT64_MAX - leap ? INT64_MAX : from + leap;
        sqlite3_bind_int64(back, 1, from);
        sqlite3_bind_int64(back, 2, last);
        copy_rows(s, back, insert, &last);
        sqlite3_bind_int64(onward, 1, from);
        if (copy_rows(s, onward, insert, &last))
            break;
        leap = last > from ? 1 : leap + leap / 16 + 1;
        from = last > from ? last : from;
    }
    sqlite3_finalize(onward);
    sqlite3_finalize(back);
}

static void copy_table(struct salvage *s, const struct table *table) {
    sqlite3_stmt *rows = prepare(s->damaged, arena_printf(&s->arena, "SELECT %s, * FROM %s NOT INDEXED",
                                                          table->without_rowid ? "0" : "rowid", table->name));
    sqlite3_stmt *insert = prepare_insert(s, table->name, rows);
    int64_t last = INT64_MIN;
    if (insert && !copy_rows(s, rows, insert, &last) && !table->without_rowid)
        copy_around_damage(s, table->name, insert, last);
    sqlite3_finalize(rows);
    sqlite3_finalize(insert);
}

static void create(struct salvage *s, const char *path) {
    s->result = sqlite3_open_v2(path, &s->fresh, SQLITE_OPEN_READWRITE, NULL);
    write_script(s, "PRAGMA journal_mode = MEMORY; BEGIN");
    for (size_t i = 0; i < ledger_migration_count; i++)
        write_script(s, ledger_migrations[i]);
    write_script(s, arena_printf(&s->arena, "PRAGMA user_version = %zu; COMMIT", ledger_migration_count));
}

int salvage(const char *path, struct str file, struct str log, const char *note, struct error *err) {
    struct salvage s = {0};
    struct buf empty = {0};
    create(&s, path);
    int status = file_read(path, SETTINGS_LIMIT, &empty, err);
    if (status == 0 && s.result == SQLITE_OK &&
        image_assemble(&s.image, file, log, buf_str(&empty)) > ledger_migration_count)
        status = fail(err, "it " NEWER_LEDGER);
    if (status == 0 && s.result == SQLITE_OK) {
        open_damaged(&s, file, log, buf_str(&empty));
        write_script(&s, "BEGIN");
        for (size_t i = 0; i < COUNT(tables); i++)
            copy_table(&s, &tables[i]);
        write_script(&s, "DELETE FROM counters_from WHERE rowid < (SELECT max(rowid) FROM counters_from)");
        char *script = sqlite3_mprintf(settling, (long long)clock_now_ms(), note);
        write_script(&s, script);
        sqlite3_free(script);
    }
    if (s.result != SQLITE_OK)
        status = fail(err, "cannot write %s: %s", path, sqlite3_errstr(s.result));
    sqlite3_close(s.damaged);
    sqlite3_close(s.fresh);
    buf_free(&empty);
    buf_free(&s.image);
    arena_free(&s.arena);
    return status;
}
