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

    "CREATE TABLE threads ("
    "  id INTEGER PRIMARY KEY, host TEXT NOT NULL, session TEXT, agent TEXT, folder TEXT, project TEXT,"
    "  mixed INTEGER NOT NULL);"

    /* What every report reads comes first, as SQLite decodes a row only as far as it must. */
    "CREATE TABLE requests ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, thread INTEGER NOT NULL, model TEXT, usd REAL,"
    "  input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  web_searches INTEGER, fast INTEGER, us_only INTEGER, is_sum INTEGER, host_usd REAL, effort TEXT,"
    "  seen INTEGER NOT NULL, key INTEGER UNIQUE, turn TEXT, purpose TEXT, routed_from TEXT);"
    "CREATE INDEX requests_seen_live ON requests (at) WHERE seen = 2;"
    "CREATE INDEX requests_seen_only_live ON requests (cache_read) WHERE key ISNULL;"

    "CREATE TABLE moments ("
    "  id INTEGER PRIMARY KEY, key INTEGER UNIQUE, at INTEGER NOT NULL, thread INTEGER NOT NULL,"
    "  is_compaction INTEGER NOT NULL, command TEXT, source INTEGER, locator INTEGER, text TEXT);"
    "CREATE INDEX moments_with_text ON moments (id) WHERE text NOTNULL;"

    "CREATE TABLE prices_used (fingerprint INTEGER);"
    "INSERT INTO prices_used VALUES (0);"

    "CREATE TABLE consultations ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, judge TEXT, delay_us INTEGER, failed INTEGER NOT NULL);"
    "CREATE INDEX remote_consultations ON consultations (judge, id) WHERE judge != 'built-in';"

    "CREATE TABLE refusals ("
    "  host TEXT, model TEXT, until INTEGER NOT NULL, cause TEXT, PRIMARY KEY (host, model)) WITHOUT ROWID;"

    "CREATE TABLE sources ("
    "  id INTEGER PRIMARY KEY, signature INTEGER, size INTEGER, read_to INTEGER, fingerprint INTEGER,"
    "  damaged_lines INTEGER, host TEXT, path TEXT, memory BLOB);"

    "CREATE TABLE counters_from (at INTEGER, decision INTEGER, failure INTEGER, request INTEGER, "
    "consultation INTEGER);"
    "INSERT INTO counters_from VALUES (0, 0, 0, 0, 0);",
};
const size_t ledger_migration_count = COUNT(ledger_migrations);
