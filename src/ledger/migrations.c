#include "ledger/sql.h"

/* Times are milliseconds since 1970. docs/ledger.md describes the columns. */
const char *const ledger_migrations[] = {
    "CREATE TABLE decisions ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, turn TEXT, agent TEXT,"
    "  route TEXT, preset TEXT, judge TEXT, bucket TEXT, confidence REAL,"
    "  p_tiny REAL, p_bulk REAL, p_standard REAL, p_hard REAL, tier TEXT,"
    "  own_model TEXT, own_effort TEXT, model TEXT, effort TEXT, reason TEXT,"
    "  applied INTEGER NOT NULL, by_hook INTEGER NOT NULL, delay_us INTEGER NOT NULL);"

    "CREATE TABLE failures ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, kind TEXT, detail TEXT);"

    "CREATE TABLE requests ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, turn TEXT, agent TEXT,"
    "  folder TEXT, response_id TEXT UNIQUE, purpose TEXT, model TEXT, routed_from TEXT, effort TEXT,"
    "  input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  web_searches INTEGER, fast INTEGER, us_only INTEGER, usd REAL);"
    "CREATE INDEX requests_by_time ON requests (at);"
    "CREATE INDEX requests_seen_live ON requests (session, cache_read) WHERE response_id IS NULL;"

    "CREATE TABLE consultations ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, judge TEXT, delay_us INTEGER, failed INTEGER NOT NULL);"
    "CREATE INDEX remote_consultations ON consultations (judge, id) WHERE judge != 'built-in';"

    "CREATE TABLE refusals ("
    "  host TEXT, model TEXT, until INTEGER NOT NULL, cause TEXT, PRIMARY KEY (host, model)) WITHOUT ROWID;"

    "CREATE TABLE sources (path TEXT PRIMARY KEY, read_to INTEGER NOT NULL) WITHOUT ROWID;"

    "CREATE TABLE counters_from (at INTEGER, decision INTEGER, failure INTEGER, request INTEGER, "
    "consultation INTEGER);"
    "INSERT INTO counters_from VALUES (0, 0, 0, 0, 0);",
};
const size_t ledger_migration_count = COUNT(ledger_migrations);
