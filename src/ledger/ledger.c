#include "ledger/sql.h"

#include "base/file.h"
#include "ledger/files.h"

#include <fcntl.h>
#include <math.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process that finds the ledger idle reads the whole write-ahead log, so it is kept short. While one
 * keeps it open nobody does, and the syncs of a checkpoint can be rarer. */
enum { LOG_BYTES_WHEN_IDLE = 256 * 1024, LOG_BYTES_WHILE_OPEN = 3 * MIB };

#define USUAL_CACHE "PRAGMA cache_size = -24000"

struct prepared {
    const char *sql;
    sqlite3_stmt *statement;
    struct prepared *next;
};

struct ledger {
    sqlite3 *db;
    const char *path;
    const char *log_path;
    struct stat file; /* as it was opened */
    int lock; /* held around writes and checkpoints: SQLite before 3.51.3 can lose a write that races one */
    /* Shared until the first read, and taken to replace the file. SQLite opens the file, its log and its
     * shared memory one by one, by name, and a mix of old and new would damage the new ledger. */
    int opening;
    int folder;
    int wait_ms;
    bool written;
    bool failed;
    struct error cause;
    struct ledger_trouble *trouble;
    struct prepared *prepared;
    row_visitor *visit;
    void *visit_context;
    struct arena arena;
};

static void note_failure(struct ledger *ledger, const char *what) {
    ledger->failed = true;
    error_set(&ledger->cause, "the ledger %s %s", ledger->path, what);
}

/* `which` asks for the ledger's file or its log. */
static int last_errno(const struct ledger *ledger, int which) {
    sqlite3_file *file = NULL;
    int cause = 0;
    if (ledger->db && sqlite3_file_control(ledger->db, "main", which, (void *)&file) == SQLITE_OK && file &&
        file->pMethods)
        file->pMethods->xFileControl(file, SQLITE_FCNTL_LAST_ERRNO, &cause);
    return cause;
}

/* SQLite also reports a read that the system failed as damage. */
static void note_damage(struct ledger *ledger) {
    int cause = last_errno(ledger, SQLITE_FCNTL_FILE_POINTER);
    cause = cause ? cause : last_errno(ledger, SQLITE_FCNTL_JOURNAL_POINTER);
    note_failure(ledger,
                 cause ? arena_printf(&ledger->arena, "cannot be read: %s", strerror(cause)) : "is damaged");
    ledger->trouble->damaged |= !cause;
}

static void note_busy(struct ledger *ledger) {
    note_failure(ledger, "is locked by another process");
    ledger->trouble->busy = true;
}

static void note_replacement(struct ledger *ledger) {
    note_failure(ledger, "was replaced meanwhile; try again");
    ledger->trouble->busy = true;
}

static bool check(struct ledger *ledger, int result) {
    if (ledger->failed || result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return !ledger->failed;
    if (ledger_was_replaced(ledger)) {
        note_replacement(ledger);
    } else if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB) {
        note_damage(ledger);
    } else if (result == SQLITE_BUSY) {
        note_busy(ledger);
    } else {
        ledger->failed = true;
        error_set(&ledger->cause, "the ledger %s: %s", ledger->path, sqlite3_errmsg(ledger->db));
    }
    return false;
}

static void run_script(struct ledger *ledger, const char *sql) {
    if (!ledger->failed)
        check(ledger, sqlite3_exec(ledger->db, sql, NULL, NULL, NULL));
}

bool ledger_is_sound(const struct ledger *ledger) {
    return !ledger->failed;
}

int ledger_status(struct ledger *ledger, struct error *err) {
    if (!ledger->failed)
        return 0;
    ledger->failed = false;
    *err = ledger->cause;
    return -1;
}

bool ledger_was_replaced(const struct ledger *ledger) {
    struct stat now;
    return stat(ledger->path, &now) < 0 || now.st_ino != ledger->file.st_ino;
}

/* Returns false if it had to wait. A waiter shows itself by a shared lock on the ledger's folder. */
static bool take_lock(struct ledger *ledger) {
    bool at_once = ledger->failed || file_lock(ledger->lock, 0) == 0;
    if (!at_once) {
        flock(ledger->folder, LOCK_SH | LOCK_NB);
        if (file_lock(ledger->lock, ledger->wait_ms) < 0)
            note_busy(ledger);
        file_unlock(ledger->folder);
    }
    if (!ledger->failed && ledger->db && ledger_was_replaced(ledger))
        note_replacement(ledger);
    return at_once;
}

/* Fails for a newer one, which it may become at any time. */
static size_t stored_version(struct ledger *ledger) {
    size_t version = (size_t)sql_run(ledger, "PRAGMA user_version", NO_VALUES);
    if (version > ledger_migration_count)
        note_failure(ledger, NEWER_LEDGER);
    return version;
}

bool ledger_is_awaited(const struct ledger *ledger) {
    bool awaited = file_lock(ledger->folder, 0) < 0;
    file_unlock(ledger->folder);
    return awaited;
}

/* Before a write and not after it, so that a report need not wait for the syncs. */
static void shorten_log(struct ledger *ledger) {
    struct stat log;
    if (ledger->failed || stat(ledger->log_path, &log) < 0 ||
        log.st_size <= (ledger->written ? LOG_BYTES_WHILE_OPEN : LOG_BYTES_WHEN_IDLE))
        return;
    /* With a reader in the way, a later writer will do it. */
    sqlite3_busy_timeout(ledger->db, 0);
    sqlite3_wal_checkpoint_v2(ledger->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    sqlite3_busy_timeout(ledger->db, ledger->wait_ms);
}

void ledger_begin(struct ledger *ledger) {
    /* One that has waited already leaves the log to whoever it waited for. */
    bool at_once = take_lock(ledger);
    stored_version(ledger);
    if (at_once || ledger->written)
        shorten_log(ledger);
    sql_run(ledger, "BEGIN IMMEDIATE", NO_VALUES);
}

void ledger_begin_at_once(struct ledger *ledger) {
    take_lock(ledger);
    stored_version(ledger);
    sql_run(ledger, "BEGIN IMMEDIATE", NO_VALUES);
}

void ledger_begin_reading(struct ledger *ledger) {
    sql_run(ledger, "BEGIN", NO_VALUES);
}

int ledger_end_reading(struct ledger *ledger, struct error *err) {
    sqlite3_exec(ledger->db, "ROLLBACK", NULL, NULL, NULL);
    return ledger_status(ledger, err);
}

int ledger_commit(struct ledger *ledger, struct error *err) {
    sql_run(ledger, "COMMIT", NO_VALUES);
    if (ledger->failed)
        sqlite3_exec(ledger->db, "ROLLBACK", NULL, NULL, NULL);
    file_unlock(ledger->lock);
    ledger->written |= !ledger->failed;
    return ledger_status(ledger, err);
}

int ledger_scrub(struct ledger *ledger, struct error *err) {
    take_lock(ledger);
    run_script(ledger, "VACUUM");
    if (!ledger->failed)
        check(ledger, sqlite3_wal_checkpoint_v2(ledger->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL));
    file_unlock(ledger->lock);
    return ledger_status(ledger, err) < 0
               ? fail_within(err, "what was erased may still be in the file; try again")
               : 0;
}

static int migrate(struct ledger *ledger, struct error *err) {
    size_t version = stored_version(ledger);
    file_unlock(ledger->opening);
    run_script(ledger, "PRAGMA synchronous = NORMAL;" USUAL_CACHE);
    if (version == ledger_migration_count || ledger->failed)
        return ledger_status(ledger, err);
    take_lock(ledger);
    run_script(ledger, "PRAGMA journal_mode = WAL");
    ledger_begin(ledger);
    /* Another process may have got there first. */
    for (version = stored_version(ledger); version < ledger_migration_count; version++) {
        run_script(ledger, ledger_migrations[version]);
        run_script(ledger, arena_printf(&ledger->arena, "PRAGMA user_version = %zu", version + 1));
    }
    return ledger_commit(ledger, err);
}

static int open_locks(struct ledger *ledger, struct error *err) {
    ledger->lock = file_open_private(arena_printf(&ledger->arena, "%s.lock", ledger->path), err);
    if (ledger->lock >= 0)
        ledger->opening = file_open_private(arena_printf(&ledger->arena, "%s.opening", ledger->path), err);
    if (ledger->opening < 0)
        return -1;
    ledger->folder = open(file_folder(&ledger->arena, ledger->path), O_RDONLY | O_CLOEXEC);
    return 0;
}

/* It may leave both locks taken. */
static int open_database(struct ledger *ledger, struct error *err) {
    if (file_lock_shared(ledger->opening, ledger->wait_ms) < 0) {
        note_busy(ledger);
        return ledger_status(ledger, err);
    }
    if (stat(ledger->path, &ledger->file) < 0) {
        take_lock(ledger);
        if (ledger_status(ledger, err) < 0 || ledger_put_in_place(&ledger->arena, ledger->path, err) < 0)
            return -1;
        if (stat(ledger->path, &ledger->file) < 0)
            return fail_errno(err, "open", ledger->path);
    }
    if (ledger_log_is_doomed(&ledger->arena, ledger->path)) {
        note_damage(ledger);
    } else if (check(ledger, sqlite3_open_v2(ledger->path, &ledger->db,
                                             SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL))) {
        sqlite3_busy_timeout(ledger->db, ledger->wait_ms);
        /* A checkpoint on every close would cost each hook four syncs. */
        sqlite3_db_config(ledger->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        sqlite3_wal_autocheckpoint(ledger->db, 0);
    }
    return ledger_status(ledger, err);
}

static struct ledger *ledger_new(const char *path, int wait_ms, struct ledger_trouble *trouble) {
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* it would take a lock for each allocation */
    struct ledger *ledger = memory_resize(NULL, 1, sizeof(*ledger));
    *ledger = (struct ledger){.opening = -1, .folder = -1, .wait_ms = wait_ms, .trouble = trouble};
    ledger->path = arena_copy(&ledger->arena, str_from(ledger_real_path(&ledger->arena, path)));
    ledger->log_path = arena_printf(&ledger->arena, "%s-wal", ledger->path);
    return ledger;
}

struct ledger *ledger_open(const char *path, int wait_ms, struct ledger_trouble *trouble, struct error *err) {
    struct ledger *ledger = ledger_new(path, wait_ms, trouble);
    if (open_locks(ledger, err) == 0 && open_database(ledger, err) == 0 && migrate(ledger, err) == 0) {
        file_unlock(ledger->lock);
        return ledger;
    }
    ledger_close(ledger);
    return NULL;
}

static int replace(struct ledger *ledger, struct error *err) {
    if (file_lock(ledger->opening, ledger->wait_ms) == 0)
        return ledger_replace(&ledger->arena, ledger->path, err);
    return fail(err, "the ledger %s is damaged, and another process keeps it from being mended",
                ledger->path);
}

int ledger_mend(const char *path, int wait_ms, struct error *err) {
    struct ledger_trouble trouble = {0};
    struct ledger *ledger = ledger_new(path, wait_ms, &trouble);
    int status = open_locks(ledger, err);
    if (status == 0) {
        take_lock(ledger);
        /* Another process may have mended it meanwhile. */
        if (ledger_status(ledger, err) < 0 || open_database(ledger, err) < 0 ||
            ledger_verify(ledger, err) < 0)
            status = trouble.damaged ? replace(ledger, err) : -1;
    }
    ledger_close(ledger);
    return status;
}

void ledger_rest(struct ledger *ledger) {
    int cached = 0;
    int most = 0;
    sqlite3_db_status(ledger->db, SQLITE_DBSTATUS_CACHE_USED, &cached, &most, 0);
    if (cached > MIB)
        sqlite3_db_release_memory(ledger->db);
}

void ledger_set_wait(struct ledger *ledger, int wait_ms) {
    sqlite3_busy_timeout(ledger->db, ledger->wait_ms = wait_ms);
}

void ledger_close(struct ledger *ledger) {
    if (!ledger)
        return;
    for (const struct prepared *each = ledger->prepared; each; each = each->next)
        sqlite3_finalize(each->statement);
    sqlite3_close(ledger->db);
    if (ledger->lock >= 0)
        close(ledger->lock);
    if (ledger->opening >= 0)
        close(ledger->opening);
    if (ledger->folder >= 0)
        close(ledger->folder);
    arena_free(&ledger->arena);
    free(ledger);
}

int ledger_verify(struct ledger *ledger, struct error *err) {
    stored_version(ledger);
    if (sql_run(ledger, "SELECT count(*) FROM pragma_integrity_check WHERE integrity_check != 'ok'",
                NO_VALUES))
        note_damage(ledger);
    return ledger_status(ledger, err);
}

static sqlite3_stmt *prepare(struct ledger *ledger, const char *sql) {
    for (const struct prepared *each = ledger->prepared; each; each = each->next) {
        if (each->sql == sql)
            return each->statement;
    }
    sqlite3_stmt *statement = NULL;
    if (!check(ledger, sqlite3_prepare_v2(ledger->db, sql, -1, &statement, NULL)))
        return NULL;
    struct prepared *added = ARENA_NEW(&ledger->arena, struct prepared, 1);
    *added = (struct prepared){sql, statement, ledger->prepared};
    ledger->prepared = added;
    return statement;
}

static int bind_value(sqlite3_stmt *statement, int place, const struct sql_value *value) {
    if (value->type == SQL_INTEGER)
        return sqlite3_bind_int64(statement, place, value->integer);
    if (value->type == SQL_BYTES)
        return sqlite3_bind_blob(statement, place, value->bytes.ptr, (int)value->bytes.len, SQLITE_STATIC);
    if (value->type == SQL_REAL)
        return sqlite3_bind_double(statement, place, value->real);
    return sqlite3_bind_text(statement, place, or_else(value->text, NULL), -1, SQLITE_STATIC);
}

struct rows sql_query(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count) {
    sqlite3_stmt *statement = ledger->failed ? NULL : prepare(ledger, sql);
    for (size_t i = 0; i < count && !ledger->failed; i++)
        check(ledger, bind_value(statement, (int)i + 1, &values[i]));
    return (struct rows){ledger, ledger->failed ? NULL : statement};
}

bool sql_next(struct rows *rows) {
    if (!rows->statement)
        return false;
    int result = sqlite3_step(rows->statement);
    if (result == SQLITE_ROW)
        return true;
    check(rows->ledger, result);
    sqlite3_reset(rows->statement);
    rows->statement = NULL;
    return false;
}

int64_t sql_run(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count) {
    int64_t result = 0;
    for (struct rows rows = sql_query(ledger, sql, values, count); sql_next(&rows);)
        result = sql_integer(&rows, 0);
    return result;
}

static void visit_row(sqlite3_context *call, int count, sqlite3_value **columns) {
    (void)count;
    const struct ledger *ledger = sqlite3_user_data(call);
    ledger->visit(ledger->visit_context, columns);
}

void sql_visit(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count,
               row_visitor *visit, void *context) {
    /* An aggregate, so that the statement does not return to us for each row. */
    if (!ledger->visit)
        check(ledger, sqlite3_create_function(ledger->db, "visit", -1, SQLITE_UTF8 | SQLITE_DIRECTONLY,
                                              ledger, NULL, visit_row, sqlite3_result_null));
    ledger->visit = visit;
    ledger->visit_context = context;
    sql_run(ledger, sql, values, count);
}

/* Reusing a few pages is quicker than touching new memory for each. */
void ledger_read_once(struct ledger *ledger, bool once) {
    run_script(ledger, once ? "PRAGMA cache_size = 32" : USUAL_CACHE);
}

size_t sql_changed(const struct ledger *ledger) {
    return ledger->failed ? 0 : (size_t)sqlite3_changes(ledger->db);
}

struct str sql_bytes(const struct rows *rows, int column) {
    const char *bytes = sqlite3_column_blob(rows->statement, column);
    return (struct str){bytes, (size_t)sqlite3_column_bytes(rows->statement, column)};
}

int64_t sql_integer(const struct rows *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

double sql_real(const struct rows *rows, int column) {
    bool is_null = sqlite3_column_type(rows->statement, column) == SQLITE_NULL;
    return is_null ? NAN : sqlite3_column_double(rows->statement, column);
}

const char *sql_text(struct arena *arena, const struct rows *rows, int column) {
    const char *text = (const char *)sqlite3_column_text(rows->statement, column);
    return text ? arena_copy(arena, str_from(text)) : NULL;
}
