#ifndef FAREBOX_LEDGER_REQUEST_ROW_H
#define FAREBOX_LEDGER_REQUEST_ROW_H

#include "money/usage.h"

#include <math.h>
#include <sqlite3.h>

/* What every sum needs of a request, as sql_visit gives it. */

#define REQUEST_ROW "at, model, usd, input, output, cache_read, write_5m, write_1h, fast"
enum { REQUEST_ROW_COLUMNS = 9 };

struct request_row {
    int64_t at;
    struct str model;
    double usd;
    struct usage usage;
};

static inline struct str text_in(sqlite3_value *value) {
    const char *bytes = sqlite3_value_blob(value);
    return (struct str){bytes, (size_t)sqlite3_value_bytes(value)};
}

static inline double real_in(sqlite3_value *value) {
    return sqlite3_value_type(value) == SQLITE_NULL ? NAN : sqlite3_value_double(value);
}

static inline struct request_row request_row_read(sqlite3_value **row) {
    return (struct request_row){sqlite3_value_int64(row[0]),
                                text_in(row[1]),
                                real_in(row[2]),
                                {sqlite3_value_int64(row[3]), sqlite3_value_int64(row[4]),
                                 sqlite3_value_int64(row[5]), sqlite3_value_int64(row[6]),
                                 sqlite3_value_int64(row[7]), .fast = sqlite3_value_int64(row[8])}};
}

#endif
