#include "ledger/extensions.h"

#include "ledger/sql.h"

#include <math.h>
#include <string.h>

#define MERGED_MARKS                                                                   \
    "marks = CASE WHEN ?5 ISNULL OR instr(' ' || marks, ' ' || ?5) THEN marks"         \
    " WHEN marks ISNULL OR length(?5) > length(marks) OR length(marks) > 8000 THEN ?5" \
    " ELSE marks || ?5 END"

static void add_load(struct ledger *ledger, const char *session, const char *repository,
                     const struct sighting *seen) {
    uint64_t key = str_mix(str_mix(seen->piece, str_from(repository)), str_from(seen->name));
    /* The conversation is the high half, so that its rows lie together. */
    key = (key & UINT32_MAX) | str_hash(str_from(session)) << 32;
    sql_run(ledger, "INSERT OR IGNORE INTO extension_loads VALUES (?)", VALUES(INTEGER(key)));
    size_t is_new = sql_changed(ledger);
    sql_run(
        ledger,
        "INSERT INTO extensions VALUES (?1, ?2, ?3, ?5, ?6, ?7, ?4, ?4, ?8, 0) ON CONFLICT DO UPDATE SET"
        " tokens = CASE WHEN session = ?8 THEN max(tokens, ?6) WHEN ?4 >= loaded_at THEN ?6 ELSE tokens END,"
        " conversations = conversations + ?7, first_loaded_at = min(coalesce(first_loaded_at, ?4), ?4),"
        " session = CASE WHEN ?4 >= loaded_at THEN ?8 ELSE session END,"
        " loaded_at = max(loaded_at, ?4), " MERGED_MARKS,
        VALUES(TEXT(repository), INTEGER(seen->piece), TEXT(seen->name), INTEGER(seen->at), TEXT(seen->marks),
               INTEGER(seen->tokens), INTEGER(is_new), TEXT(session)));
}

void ledger_add_sightings(struct ledger *ledger, const char *session, const struct sightings_entry *entry) {
    for (size_t i = 0; i < entry->count; i++) {
        const struct sighting *seen = &entry->each[i];
        if (!is_set(seen->name))
            continue;
        if (!seen->used)
            add_load(ledger, session, entry->repository, seen);
        else
            sql_run(ledger,
                    "INSERT INTO extensions VALUES (?1, ?2, ?3, ?5, 0, 0, NULL, 0, NULL, ?4)"
                    " ON CONFLICT DO UPDATE SET used_at = max(used_at, ?4), " MERGED_MARKS,
                    VALUES(TEXT(entry->repository), INTEGER(seen->piece), TEXT(seen->name), INTEGER(seen->at),
                           TEXT(seen->marks)));
    }
}

struct survey_entry ledger_survey(struct arena *arena, struct ledger *ledger, const char *path) {
    struct survey_entry entry = {.id = (int64_t)str_mix(0, str_from(path))};
    struct rows rows = sql_query(ledger,
                                 "SELECT signature, read_to, fingerprint, session, repository, last_at,"
                                 " last_response, token_usd FROM extension_sources WHERE id = ?",
                                 VALUES(INTEGER(entry.id)));
    while (sql_next(&rows))
        entry = (struct survey_entry){entry.id,
                                      (uint64_t)sql_integer(&rows, 0),
                                      (uint64_t)sql_integer(&rows, 1),
                                      (uint64_t)sql_integer(&rows, 2),
                                      sql_text(arena, &rows, 3),
                                      sql_text(arena, &rows, 4),
                                      sql_integer(&rows, 5),
                                      (uint64_t)sql_integer(&rows, 6),
                                      sql_real(&rows, 7)};
    return entry;
}

void ledger_save_survey(struct ledger *ledger, const struct survey_entry *entry) {
    sql_run(ledger, "REPLACE INTO extension_sources VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            VALUES(INTEGER(entry->id), INTEGER(entry->signature), INTEGER(entry->read_to),
                   INTEGER(entry->fingerprint), TEXT(entry->session), TEXT(entry->repository),
                   INTEGER(entry->last_at), INTEGER(entry->last_response), REAL(entry->token_usd)));
}

struct survey_times ledger_survey_times(struct ledger *ledger) {
    return (struct survey_times){sql_run(ledger, "SELECT asked_at FROM extension_survey", NO_VALUES),
                                 sql_run(ledger, "SELECT done_at FROM extension_survey", NO_VALUES)};
}

int ledger_set_survey_times(struct ledger *ledger, struct survey_times times, struct error *err) {
    ledger_begin(ledger);
    sql_run(ledger,
            "UPDATE extension_survey SET asked_at = coalesce(nullif(?, 0), asked_at),"
            " done_at = coalesce(nullif(?, 0), done_at)",
            VALUES(INTEGER(times.asked_at), INTEGER(times.done_at)));
    return ledger_commit(ledger, err);
}

static void read_pace(struct ledger *ledger, const char *repository, int64_t since, struct traces *traces) {
    struct rows rows = sql_query(ledger,
                                 "SELECT total(token_usd) FILTER (WHERE repository = ?1),"
                                 " count(*) FILTER (WHERE repository != ?1)"
                                 " FROM extension_sources WHERE last_at >= ?2",
                                 VALUES(TEXT(repository), INTEGER(since)));
    while (sql_next(&rows)) {
        traces->token_usd = sql_real(&rows, 0) > 0 ? sql_real(&rows, 0) : NAN;
        traces->other_conversations = sql_integer(&rows, 1);
    }
}

int ledger_traces(struct arena *arena, struct ledger *ledger, const char *repository, int64_t since,
                  struct traces *traces, struct error *err) {
    ledger_begin_reading(ledger);
    /* A use in a folder under the repository, such as a submodule or a deleted worktree, is a use here. */
    struct rows rows = sql_query(
        ledger,
        "SELECT piece, name, marks, 1, used_at, tokens, conversations, first_loaded_at, session = (SELECT "
        "session"
        "  FROM extensions WHERE repository = ?1 AND loaded_at >= ?2 ORDER BY loaded_at DESC LIMIT 1)"
        " FROM extensions WHERE repository = ?1 UNION ALL"
        " SELECT piece, name, max(marks), instr(repository, ?1 || '/') = 1, max(used_at), 0, 0, 0, 0"
        " FROM extensions INDEXED BY extensions_used WHERE used_at > 0 AND repository != ?1 GROUP BY 1, 2, 4",
        VALUES(TEXT(repository), INTEGER(since)));
    struct buf found = {0};
    while (sql_next(&rows)) {
        if ((uint64_t)sql_integer(&rows, 0) <= PIECE_AGENT)
            BUF_PUSH(&found, struct trace, (enum piece)sql_integer(&rows, 0), sql_text(arena, &rows, 1),
                     sql_text(arena, &rows, 2), .here = sql_integer(&rows, 3),
                     .used_at = sql_integer(&rows, 4), .tokens = sql_integer(&rows, 5),
                     .conversations = sql_integer(&rows, 6), .first_loaded_at = sql_integer(&rows, 7),
                     .is_loaded = sql_integer(&rows, 8));
    }
    *traces = (struct traces){.count = BUF_COUNT(&found, struct trace)};
    struct trace *each = ARENA_NEW(arena, struct trace, traces->count);
    if (found.len)
        memcpy(each, found.ptr, found.len);
    traces->each = each;
    buf_free(&found);
    read_pace(ledger, repository, since, traces);
    return ledger_end_reading(ledger, err);
}
