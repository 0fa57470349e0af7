#include "history/database.h"

enum { WAIT_FOR_WRITER_MS = 2000 };

/* Read-only, Apple's SQLite cannot open a database whose host has closed it and removed its log. */
#ifdef __APPLE__
enum { OPEN_MODE = SQLITE_OPEN_READWRITE };
#else
enum { OPEN_MODE = SQLITE_OPEN_READONLY };
#endif

static bool has_failed(const struct database *db) {
    return is_set(db->failure.message);
}

static void note_failure(struct database *db) {
    if (!has_failed(db))
        error_set(&db->failure, "cannot read %s: %s", db->path, sqlite3_errmsg(db->connection));
}

struct database database_open(const char *path) {
    struct database db = {.path = path};
    if (sqlite3_open_v2(path, &db.connection, OPEN_MODE | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK ||
        sqlite3_busy_timeout(db.connection, WAIT_FOR_WRITER_MS) != SQLITE_OK ||
        sqlite3_db_config(db.connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) != SQLITE_OK ||
        sqlite3_exec(db.connection, "PRAGMA query_only = ON", NULL, NULL, NULL) != SQLITE_OK)
        note_failure(&db);
    return db;
}

int database_close(struct database *db, struct error *err) {
    for (size_t i = 0; i < BUF_COUNT(&db->statements, void *); i++)
        sqlite3_finalize(BUF_ITEMS(&db->statements, void *)[i]);
    buf_free(&db->statements);
    sqlite3_close(db->connection);
    return has_failed(db) ? fail(err, "%s", db->failure.message) : 0;
}

void database_reject(struct database *db, const char *host) {
    if (database_number(db, database_prepare(db, "SELECT count(*) FROM sqlite_master"), STR(""), 0))
        error_set(&db->failure, "cannot read %s: its tables are not those of any known version of %s",
                  db->path, host);
}

bool database_has(struct database *db, const char *table, const char *column) {
    sqlite3_stmt *columns =
        database_prepare(db, "SELECT 1 FROM pragma_table_info('%s') WHERE name = ?1", table);
    return database_number(db, columns, str_from(column), 0);
}

sqlite3_stmt *database_prepare(struct database *db, const char *format, ...) {
    struct buf sql = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&sql, format, args);
    va_end(args);
    sqlite3_stmt *statement = NULL;
    if (!has_failed(db) && sqlite3_prepare_v2(db->connection, sql.ptr, -1, &statement, NULL) != SQLITE_OK)
        note_failure(db);
    BUF_PUSH(&db->statements, void *, statement);
    buf_free(&sql);
    return statement;
}

sqlite3_stmt *database_start(sqlite3_stmt *statement, struct str text, int64_t number) {
    int parameters = sqlite3_bind_parameter_count(statement);
    sqlite3_reset(statement);
    if (parameters >= 1)
        sqlite3_bind_text(statement, 1, text.ptr, (int)text.len, SQLITE_TRANSIENT);
    if (parameters >= 2)
        sqlite3_bind_int64(statement, 2, number);
    return statement;
}

bool database_next(struct database *db, sqlite3_stmt *statement) {
    int status = has_failed(db) || !statement ? SQLITE_DONE : sqlite3_step(statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        note_failure(db);
    return status == SQLITE_ROW;
}

int64_t database_number(struct database *db, sqlite3_stmt *statement, struct str text, int64_t number) {
    int64_t result = 0;
    for (database_start(statement, text, number); database_next(db, statement);)
        result = sqlite3_column_int64(statement, 0);
    return result;
}

struct str database_text(sqlite3_stmt *statement, int column) {
    const char *bytes = sqlite3_column_blob(statement, column);
    return (struct str){bytes, (size_t)sqlite3_column_bytes(statement, column)};
}

struct str database_copy(struct arena *arena, sqlite3_stmt *statement, int column) {
    return str_from(arena_copy(arena, database_text(statement, column)));
}
