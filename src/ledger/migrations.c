#include "ledger/sql.h"

#define IN_A_RUN_OF(row)                                                                                    \
    "coalesce((SELECT first <= new.id FROM runs WHERE owner = " row ".thread AND last >= new.id LIMIT 1), " \
    "0)"

/* Not REPLACE, which the OR IGNORE of the statement that fires the trigger would override. */
#define NOTE_CHANGE(kind, row)                                           \
    " BEGIN UPDATE feed SET changes = changes + 1;"                      \
    " DELETE FROM feed_changes WHERE kind = " kind " AND row = " row ";" \
    " INSERT INTO feed_changes SELECT " kind ", " row ", changes FROM feed; END;"
#define FED_REQUEST(row)                                                                           \
    "(" row ".at, " row ".thread, " row ".model, " row ".usd, " row ".input, " row ".output, " row \
    ".cache_read, " row ".write_5m, " row ".write_1h, " row ".web_searches, " row ".fast, " row    \
    ".effort, " row ".turn, " row ".purpose, " row ".routed_from, " row ".route)"

// clang-format off
/* Times are milliseconds since 1970. docs/ledger.md describes the columns. */
const char *const ledger_migrations[] = {
    "CREATE TABLE decisions ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, turn TEXT, agent TEXT,"
    "  route TEXT, preset TEXT, judge TEXT, bucket TEXT, confidence REAL,"
    "  p_tiny REAL, p_bulk REAL, p_standard REAL, p_hard REAL, tier TEXT,"
    "  own_model TEXT, own_effort TEXT, model TEXT, effort TEXT, reason TEXT,"
    "  applied INTEGER NOT NULL, by_hook INTEGER NOT NULL, delay_us INTEGER NOT NULL,"
    "  trouble TEXT, options TEXT, task TEXT, candidates TEXT, fallback TEXT, run TEXT, outcome TEXT);"

    "CREATE TABLE failures ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, kind TEXT, detail TEXT,"
    "  agent TEXT, decision INTEGER);"
    "CREATE INDEX effort_failures ON failures (at) WHERE kind = 'effort';"

    "CREATE TABLE compactions ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, agent TEXT, cause TEXT,"
    "  tokens_before INTEGER NOT NULL, tokens_after INTEGER NOT NULL);"

    "CREATE TABLE threads ("
    "  id INTEGER PRIMARY KEY, host TEXT NOT NULL, session TEXT, agent TEXT, folder TEXT, project TEXT,"
    "  mixed INTEGER NOT NULL, revision INTEGER NOT NULL DEFAULT 0, stale INTEGER NOT NULL DEFAULT 0,"
    "  summed_to INTEGER NOT NULL DEFAULT 0);"

    /* What every report reads comes first, as SQLite decodes a row only as far as it must. */
    "CREATE TABLE requests ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, thread INTEGER NOT NULL, model TEXT, usd REAL,"
    "  input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  web_searches INTEGER, fast INTEGER, us_only INTEGER, is_sum INTEGER, host_usd REAL, effort TEXT,"
    "  seen INTEGER NOT NULL, key INTEGER UNIQUE, turn TEXT, purpose TEXT, routed_from TEXT,"
    "  effort_routed INTEGER, route TEXT);"
    "CREATE INDEX requests_steered ON requests (at)"
    "  WHERE coalesce(routed_from, effort_routed, purpose) NOTNULL;"
    "CREATE INDEX requests_seen_live ON requests (at) WHERE seen = 2;"
    "CREATE INDEX requests_seen_only_live ON requests (cache_read) WHERE key ISNULL;"

    /* What is inserted into quarter_sums is added to its quarter of an hour. */
    "CREATE TABLE quarters ("
    "  quarter INTEGER, model TEXT, fast INTEGER, requests INTEGER, unpriced INTEGER, usd REAL,"
    "  input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  first_at INTEGER, last_at INTEGER, PRIMARY KEY (quarter, model, fast)) WITHOUT ROWID;"
    "CREATE TABLE quarters_hold (request INTEGER);"
    "INSERT INTO quarters_hold VALUES (0);"
    "CREATE VIEW quarter_sums AS SELECT model, fast, requests, unpriced, usd,"
    "  input, output, cache_read, write_5m, write_1h, first_at, last_at FROM quarters;"
    "CREATE TRIGGER add_to_quarter INSTEAD OF INSERT ON quarter_sums BEGIN"
    "  INSERT INTO quarters VALUES (new.first_at / 900000, coalesce(new.model, ''), new.fast, new.requests,"
    "    new.unpriced, new.usd, new.input, new.output, new.cache_read, new.write_5m, new.write_1h,"
    "    new.first_at, new.last_at)"
    "  ON CONFLICT DO UPDATE SET requests = requests + new.requests, unpriced = unpriced + new.unpriced,"
    "    usd = usd + new.usd, input = input + new.input, output = output + new.output,"
    "    cache_read = cache_read + new.cache_read, write_5m = write_5m + new.write_5m,"
    "    write_1h = write_1h + new.write_1h,"
    "    first_at = min(first_at, new.first_at), last_at = max(last_at, new.last_at); END;"
    "CREATE TRIGGER follow_request AFTER UPDATE OF at, model, usd ON requests"
    "  WHEN old.id <= (SELECT request FROM quarters_hold) BEGIN"
    "  INSERT INTO quarter_sums VALUES (old.model, old.fast, -1, -(old.usd ISNULL), -coalesce(old.usd, 0),"
    "    -old.input, -old.output, -old.cache_read, -old.write_5m, -old.write_1h,"
    "    old.at, old.at);"
    "  INSERT INTO quarter_sums VALUES (new.model, new.fast, 1, (new.usd ISNULL), coalesce(new.usd, 0),"
    "    new.input, new.output, new.cache_read, new.write_5m, new.write_1h,"
    "    new.at, new.at);"
    "  END;"

    "CREATE TABLE moments ("
    "  id INTEGER PRIMARY KEY, key INTEGER UNIQUE, at INTEGER NOT NULL, thread INTEGER NOT NULL,"
    "  is_compaction INTEGER NOT NULL, command TEXT, source INTEGER, locator INTEGER, text TEXT);"
    "CREATE INDEX moments_with_text ON moments (id) WHERE text NOTNULL;"

    "CREATE TABLE answers (key INTEGER PRIMARY KEY, numbers BLOB);"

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

    "CREATE TABLE guards ("
    "  id INTEGER PRIMARY KEY, at INTEGER NOT NULL, host TEXT, session TEXT, guard TEXT, outcome TEXT, rule "
    "TEXT);",

    /* An index of requests by thread, with a row for each run: a row for each request slows an import. */
    "CREATE TABLE runs (owner INTEGER, last INTEGER, first INTEGER, PRIMARY KEY (owner, last)) WITHOUT ROWID;"
    "CREATE TRIGGER move_request AFTER UPDATE OF thread ON requests"
    "  WHEN " IN_A_RUN_OF("old") " AND NOT " IN_A_RUN_OF("new") " BEGIN"
    "  INSERT INTO runs VALUES (new.thread, new.id, new.id); END;"
    "CREATE INDEX requests_watched ON requests (id, usd, seen) WHERE seen != 0;"
    "CREATE INDEX moments_by_thread ON moments (thread, is_compaction, at);"
    "CREATE INDEX compactions_by_session ON compactions (session);"
    "CREATE INDEX threads_by_session ON threads (session);"

    "CREATE INDEX stale_threads ON threads (id) WHERE stale;"
    "CREATE TRIGGER revise_request AFTER UPDATE ON requests BEGIN"
    "  UPDATE threads SET revision = revision + 1, stale = 1 WHERE id IN (old.thread, new.thread); END;"
    "CREATE TRIGGER revise_moment AFTER UPDATE OF at ON moments WHEN new.at != old.at BEGIN"
    "  UPDATE threads SET stale = 1 WHERE id IN (old.thread, new.thread); END;"
    "CREATE TABLE summed (request INTEGER, moment INTEGER, erasures INTEGER);"
    "INSERT INTO summed VALUES (0, 0, 0);"

    /* `sums` adds up the sessions' `shares`, for each repository and under '' for all. */
    "CREATE TABLE shares ("
    "  session INTEGER, repository TEXT, kind INTEGER, name, model TEXT, count INTEGER, unpriced INTEGER,"
    "  usd REAL, input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  PRIMARY KEY (session, kind, name, model)) WITHOUT ROWID;"
    "CREATE TABLE sums ("
    "  repository TEXT, kind INTEGER, name, model TEXT, count INTEGER, unpriced INTEGER,"
    "  usd REAL, input INTEGER, output INTEGER, cache_read INTEGER, write_5m INTEGER, write_1h INTEGER,"
    "  PRIMARY KEY (repository, kind, name, model)) WITHOUT ROWID;"
    "CREATE TABLE dear_prompts ("
    "  moment INTEGER, session INTEGER, repository TEXT, at INTEGER, command TEXT, usd REAL,"
    "  requests INTEGER, unpriced INTEGER, agents INTEGER,"
    "  rebuilds INTEGER, unpriced_rebuilds INTEGER, rebuilds_usd REAL, models TEXT,"
    "  PRIMARY KEY (session, moment)) WITHOUT ROWID;"
    "CREATE INDEX dearest ON dear_prompts (usd);"
    "CREATE INDEX dearest_here ON dear_prompts (repository, usd);"
    "CREATE INDEX dearest_run ON dear_prompts (command, usd);"
    "CREATE INDEX dearest_run_here ON dear_prompts (repository, command, usd);",

    "CREATE TABLE extensions ("
    "  repository TEXT, piece INTEGER, name TEXT, marks TEXT, tokens INTEGER, conversations INTEGER,"
    "  first_loaded_at INTEGER, loaded_at INTEGER, session TEXT, used_at INTEGER,"
    "  PRIMARY KEY (repository, piece, name)) WITHOUT ROWID;"
    "CREATE INDEX extensions_used ON extensions (piece, name, used_at, marks) WHERE used_at > 0;"
    "CREATE TABLE extension_loads (key INTEGER PRIMARY KEY);"
    "CREATE TABLE extension_sources ("
    "  id INTEGER PRIMARY KEY, signature INTEGER, read_to INTEGER, fingerprint INTEGER, session TEXT,"
    "  repository TEXT, last_at INTEGER, last_response INTEGER, token_usd REAL);"
    "CREATE INDEX extension_pace ON extension_sources (last_at, repository, token_usd);"
    "CREATE TABLE extension_survey (asked_at INTEGER, done_at INTEGER);"
    "INSERT INTO extension_survey VALUES (0, 0);",

    "CREATE TABLE hints ("
    "  id INTEGER PRIMARY KEY, at INTEGER, host TEXT, session TEXT, kind TEXT, tokens INTEGER, used INTEGER);"
    "CREATE INDEX hints_by_kind ON hints (kind, at, used, tokens);"
    "CREATE INDEX hints_by_session ON hints (session);",

    "CREATE TABLE session_savings ("
    "  id INTEGER PRIMARY KEY, host TEXT, session TEXT, edition INTEGER, revision INTEGER, as_of INTEGER,"
    "  acted INTEGER, requests INTEGER, unpriced INTEGER, compactions INTEGER,"
    "  paid_usd REAL, judges_usd REAL, rereading_usd REAL, hints_usd REAL, without_usd REAL,"
    "  by_compaction_usd REAL, by_effort_usd REAL);",

    "CREATE INDEX decisions_by_session ON decisions (session);"
    "CREATE INDEX decisions_by_host ON decisions (host);"
    "CREATE INDEX decisions_by_host_and_reason ON decisions (host, reason);"
    "CREATE INDEX decisions_by_reason ON decisions (reason);"
    "CREATE INDEX failures_by_decision ON failures (decision, session);",

    "CREATE TABLE digests ("
    "  id INTEGER PRIMARY KEY, edition INTEGER, host TEXT, session TEXT, folder TEXT, project TEXT,"
    "  names BLOB, models BLOB, prompts BLOB, rebuilds BLOB, savings BLOB);"
    "CREATE INDEX digests_by_edition ON digests (edition);"
    "CREATE TRIGGER place_thread AFTER UPDATE OF folder, project ON threads"
    "  WHEN new.folder IS NOT old.folder OR new.project IS NOT old.project BEGIN"
    "  UPDATE threads SET stale = 1 WHERE id = new.id; END;",
    /* Changes are noted only for rows that an export may have read: those up to the ids in `feed`. */
    "CREATE TABLE feed (epoch INTEGER, request INTEGER, decision INTEGER, changes INTEGER);"
    "INSERT INTO feed VALUES (0, 0, 0, 0);"
    "CREATE TABLE feed_names (request INTEGER PRIMARY KEY, name INTEGER);"
    "CREATE TABLE feed_changes (kind INTEGER, row INTEGER, change INTEGER, PRIMARY KEY (kind, row))"
    "  WITHOUT ROWID;"
    "CREATE INDEX feed_order ON feed_changes (kind, change);"
    "CREATE TRIGGER feed_request AFTER UPDATE ON requests WHEN old.id <= (SELECT request FROM feed)"
    "  AND " FED_REQUEST("old") " IS NOT " FED_REQUEST("new") NOTE_CHANGE("0", "new.id")
    "CREATE TRIGGER feed_decision AFTER UPDATE ON decisions WHEN old.id <= (SELECT decision FROM feed)"
    "  AND (old.run, old.outcome) IS NOT (new.run, new.outcome)" NOTE_CHANGE("1", "new.id")
    "CREATE TRIGGER feed_failure AFTER INSERT ON failures"
    "  WHEN new.decision BETWEEN 1 AND (SELECT decision FROM feed)" NOTE_CHANGE("1", "new.decision"),
    "CREATE TABLE host_prices ("
    "  model TEXT PRIMARY KEY, input REAL, output REAL, read REAL, write_5m REAL, write_1h REAL,"
    "  context INTEGER) WITHOUT ROWID;",

    "CREATE TABLE counts ("
    "  kind TEXT, name TEXT, bucket TEXT, model TEXT, applied INTEGER, count INTEGER, marked INTEGER,"
    "  amount REAL, last INTEGER, PRIMARY KEY (kind, name, bucket, model, applied)) WITHOUT ROWID;"
    "CREATE TRIGGER recount AFTER UPDATE ON counters_from BEGIN DELETE FROM counts; END;"
    "CREATE TRIGGER follow_counted AFTER UPDATE OF usd ON requests"
    "  WHEN old.seen AND old.id <= (SELECT max(last) FROM counts WHERE kind = 'request') BEGIN"
    "  UPDATE counts SET marked = marked + (new.usd ISNULL) - (old.usd ISNULL),"
    "    amount = amount + (coalesce(new.usd, 0) - coalesce(old.usd, 0))"
    "  WHERE kind = 'request' AND name = coalesce(old.purpose, ''); END;"
    "CREATE INDEX decisions_by_delay ON decisions (delay_us);",
};
// clang-format on
const size_t ledger_migration_count = COUNT(ledger_migrations);
