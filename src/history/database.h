#ifndef FAREBOX_HISTORY_DATABASE_H
#define FAREBOX_HISTORY_DATABASE_H

#include "base/buf.h"
#include "base/error.h"

#include <sqlite3.h>

/*
 * A host's SQLite file, which is only read. After the first failure no statement gives a row, and
 * database_close reports it. A statement holds a lock until it ends or is reset, so keep each short.
 */
struct database {
    const char *path;
    sqlite3 *connection;
    struct buf statements;
    struct error failure; /* empty while all is well */
};

struct database database_open(const char *path);
int database_close(struct database *db, struct error *err);

/** Fails unless the database has no tables yet. */
void database_reject(struct database *db, const char *host);

/** Whether the table is there, and has the column. */
bool database_has(struct database *db, const char *table, const char *column);

/** It lasts until database_close. */
sqlite3_stmt *database_prepare(struct database *db, const char *format, ...) PRINTF_LIKE(2, 3);

/** Starts a statement afresh with `text` as ?1 and `number` as ?2, where it has them, and returns it. */
sqlite3_stmt *database_start(sqlite3_stmt *statement, struct str text, int64_t number);
bool database_next(struct database *db, sqlite3_stmt *statement);

/** Runs a statement to its end, and returns the first column of its last row, or 0. */
int64_t database_number(struct database *db, sqlite3_stmt *statement, struct str text, int64_t number);

/** Until the next row. */
struct str database_text(sqlite3_stmt *statement, int column);
struct str database_copy(struct arena *arena, sqlite3_stmt *statement, int column);

#endif
