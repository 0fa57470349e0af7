#ifndef FAREBOX_LEDGER_SQL_H
#define FAREBOX_LEDGER_SQL_H

#include "ledger/ledger.h"

/* Statements, for the files of this folder. */

struct sql_value {
    enum { SQL_TEXT, SQL_INTEGER, SQL_REAL, SQL_BYTES } type;
    union {
        const char *text; /* NULL and "" are stored as NULL */
        int64_t integer;
        double real; /* NAN is stored as NULL */
        struct str bytes;
    };
};

#define TEXT(value) \
    { SQL_TEXT, .text = (value) }
#define INTEGER(value) \
    { SQL_INTEGER, .integer = (int64_t)(value) }
#define REAL(value) \
    { SQL_REAL, .real = (value) }
#define BYTES(value) \
    { SQL_BYTES, .bytes = (value) }
#define VALUES(...) (const struct sql_value[]){__VA_ARGS__}, COUNT(((const struct sql_value[]){__VA_ARGS__}))
#define NO_VALUES NULL, 0

/* For statements whose first two values are a host and a session. */
#define OF_SESSION " host = ?1 AND session IS ?2"
#define SESSION_REQUESTS                                  \
    " FROM threads CROSS JOIN runs ON owner = threads.id" \
    " CROSS JOIN requests ON requests.id BETWEEN first AND last AND thread = owner WHERE" OF_SESSION
/* Those after the id ?3. Without its LIMIT, SQLite would drop the order under an aggregate. */
#define SESSION_REQUESTS_IN_ORDER(condition)                                                    \
    " FROM (SELECT requests.*" SESSION_REQUESTS " AND last > ?3 AND requests.id > ?3" condition \
    " ORDER BY at, requests.id LIMIT -1)"

/* None lasts over an hour: one that seems to was noted before the clock was put back. */
#define STANDING_REFUSALS " FROM refusals WHERE until > ?1 AND until < ?1 + 61 * 60000"

/** One of this many latest requests may yet turn out to have been seen live. */
enum { LATE_LIVE_ROWS = 256 };

struct rows {
    struct ledger *ledger;
    struct sqlite3_stmt *statement;
};

/** `sql` must be a literal, as it is prepared once and found again by its address. Read every row. */
struct rows sql_query(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count);
bool sql_next(struct rows *rows);

/** Runs a statement to its end, and returns the first column of its last row, or 0. */
int64_t sql_run(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count);

struct sqlite3_value;
typedef void row_visitor(void *context, struct sqlite3_value **columns);

/** Runs "SELECT visit(COLUMNS) FROM ...". For many rows it is much quicker than sql_next. */
void sql_visit(struct ledger *ledger, const char *sql, const struct sql_value *values, size_t count,
               row_visitor *visit, void *context);

/** Rewrites the file and empties its log, so that nothing which was deleted is left in either. */
int ledger_scrub(struct ledger *ledger, struct error *err);

/** Says whether the pages about to be read will be read only once. */
void ledger_read_once(struct ledger *ledger, bool once);

/** How many rows the last statement changed. */
size_t sql_changed(const struct ledger *ledger);

/** Until the next row. */
struct str sql_bytes(const struct rows *rows, int column);
int64_t sql_integer(const struct rows *rows, int column);
/** NAN for NULL. */
double sql_real(const struct rows *rows, int column);
/** NULL for NULL. */
const char *sql_text(struct arena *arena, const struct rows *rows, int column);

#define NEWER_LEDGER "was written by a newer Farebox; upgrade this one"

/** Script N takes the file from version N to N + 1. A released script is never edited. */
extern const char *const ledger_migrations[];
extern const size_t ledger_migration_count;

#endif
