/* Each host's history: JSON lines, read forwards and from the end, and rows of a database. */
#include "fuzz/fuzz.h"

#include "history/batch.h"
#include "history/transcript.h"
#include "history/work.h"

#include <math.h>
#include <sqlite3.h>

static void check_usage(const struct usage *usage) {
    REQUIRE(usage->input >= 0 && usage->output >= 0 && usage->cache_read >= 0 && usage->write_5m >= 0 &&
            usage->write_1h >= 0 && usage->web_searches >= 0);
}

/* Imports the file, and returns a hash of what would be billed. */
static uint64_t import(struct arena *arena, const struct history_format *format, const char *path) {
    struct source source = {.format = format, .path = path};
    struct batch batch = {.source = &source, .to = UINT64_MAX, .first = true, .last = true};
    batch_read(&batch);
    uint64_t hash = 0;
    for (size_t i = 0; i < BUF_COUNT(&batch.requests, struct request_entry); i++) {
        const struct request_entry *request = BUF_ITEMS(&batch.requests, struct request_entry) + i;
        check_usage(&request->usage);
        REQUIRE(isfinite(request->host_usd));
        int64_t billed[] = {request->key, request->at, usage_prompt_tokens(&request->usage),
                            request->usage.output};
        hash = str_mix(hash, (struct str){(const char *)billed, sizeof billed});
    }
    for (size_t i = 0; i < BUF_COUNT(&batch.moments, struct moment_entry); i++) {
        const struct moment_entry *moment = BUF_ITEMS(&batch.moments, struct moment_entry) + i;
        transcript_prompt(arena, format, path, moment->locator,
                          (uint64_t)moment->key ^ ledger_key_mask(format->host));
    }
    batch_free(&batch);
    return hash;
}

void fuzz_transcripts(struct arena *arena, struct str input) {
    /* A compressed file must stay as it is. */
    struct str saved = str_starts_with(input, "{") ? as_saved_on_windows(arena, input) : input;
    for (const struct history_format *const *format = history_formats; *format; format++) {
        if (!(*format)->read_line)
            continue;
        const char *path = scratch_file(arena, "session.jsonl", input);
        uint64_t billed = import(arena, *format, path);
        REQUIRE(transcript_recall(arena, *format, path).prompt_tokens >= 0);
        REQUIRE(transcript_turn_offset(*format, path) <= input.len);
        REQUIRE(!(transcript_turn_usd(*format, path) < 0));
        if (*format == &claude_history)
            history_work_is_unverified(path, scratch_path(arena, "project"));
        REQUIRE(import(arena, *format, scratch_file(arena, "session.jsonl", saved)) == billed);
    }
}

/* The input may fill tables, but not open files, or make views or triggers, which could loop. */
static int authorise(void *context, int action, const char *first, const char *second, const char *database,
                     const char *trigger) {
    (void)context, (void)first, (void)second, (void)database, (void)trigger;
    bool fills = action == SQLITE_CREATE_TABLE || action == SQLITE_CREATE_INDEX || action == SQLITE_INSERT ||
                 action == SQLITE_UPDATE || action == SQLITE_READ;
    return fills ? SQLITE_OK : SQLITE_DENY;
}

/* The input is SQL, a statement a line. */
void fuzz_databases(struct arena *arena, struct str input) {
    sqlite3 *db = NULL;
    REQUIRE(sqlite3_open(":memory:", &db) == SQLITE_OK);
    sqlite3_exec(db, "PRAGMA page_size = 512", NULL, NULL, NULL);
    sqlite3_set_authorizer(db, authorise, NULL);
    while (input.len)
        sqlite3_exec(db, arena_copy(arena, str_cut(&input, '\n')), NULL, NULL, NULL);
    sqlite3_set_authorizer(db, NULL, NULL);
    sqlite3_int64 size = 0;
    char *bytes = (char *)sqlite3_serialize(db, "main", &size, 0);
    const char *path = scratch_file(arena, "history.db", (struct str){bytes, bytes ? (size_t)size : 0});
    sqlite3_free(bytes);
    sqlite3_close(db);
    for (const struct history_format *const *format = history_formats; *format; format++)
        if ((*format)->read_database)
            import(arena, *format, path);
}
