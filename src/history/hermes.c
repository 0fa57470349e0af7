/* Hermes keeps running totals, for a session and for each of its models, and no usage for a response. */
#include "history/hermes.h"

#include "base/clock.h"
#include "base/file.h"
#include "history/database.h"
#include "history/format.h"
#include "history/text.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MS(seconds) "CAST(" seconds " * 1000 AS INTEGER)"
#define USD "iif(actual_cost_usd > 0, actual_cost_usd, estimated_cost_usd)"

struct progress {
    int64_t last_message; /* ids are never used twice */
};

/* A place where a session's totals are cut: the end of a turn, or of a quarter of an hour. */
struct cut {
    int64_t at;
    int64_t replies; /* since the cut before */
    bool is_new;
};

struct reader {
    struct database db;
    struct arena *arena; /* for one session */
    record_taker *take;
    void *context;
    int64_t last_message;
    sqlite3_stmt *root;
    sqlite3_stmt *messages;
    sqlite3_stmt *repeats;
    sqlite3_stmt *models; /* NULL before Hermes had that table */
    struct buf cuts;      /* of the session in hand */
};

struct session {
    struct str id;
    struct record record; /* what all of its records share */
    struct outlay spent;
    int64_t last_at;
};

static struct outlay outlay_at(sqlite3_stmt *row, int first) {
    const double most = 0x1p53;
    int64_t counts[4];
    for (int i = 0; i < 4; i++)
        counts[i] = (int64_t)fmin(fmax(sqlite3_column_double(row, first + i), 0), most);
    double usd = sqlite3_column_double(row, first + 4);
    return (struct outlay){{counts[0], counts[1], counts[2], .write_5m = counts[3]}, isfinite(usd) ? usd : 0};
}

static struct outlay share_of(const struct outlay *whole, double share) {
    const struct usage *usage = &whole->usage;
    return (struct outlay){{(int64_t)((double)usage->input * share), (int64_t)((double)usage->output * share),
                            (int64_t)((double)usage->cache_read * share),
                            .write_5m = (int64_t)((double)usage->write_5m * share)},
                           whole->usd * share};
}

static void give_total(struct reader *r, struct record record, struct outlay spent, int64_t at) {
    record.kind = RECORD_TOTAL;
    record.at = at;
    record.usage = spent.usage;
    record.host_usd = spent.usd;
    record.ceiling = record.ceiling ? record.ceiling : &spent;
    r->take(r->context, &record);
}

/* Gives a total as it would have grown if each reply in its time had used the same. */
static void spread_total(struct reader *r, struct record record, struct outlay spent, int64_t from,
                         int64_t to) {
    const struct cut *cuts = BUF_ITEMS(&r->cuts, struct cut);
    size_t count = BUF_COUNT(&r->cuts, struct cut);
    size_t first = 0;
    while (first < count && cuts[first].at < from)
        first++;
    /* A reply is stored just after it is counted, so the first cut from `to` on is the last one. */
    size_t end = first;
    int64_t all = 0;
    for (bool past = false; end < count && !past; end++) {
        all += cuts[end].replies;
        past = cuts[end].at >= to;
    }
    int64_t so_far = 0;
    for (size_t i = first; i + 1 < end; i++) {
        so_far += cuts[i].replies;
        if (cuts[i].is_new)
            give_total(r, record, share_of(&spent, (double)so_far / (double)all), cuts[i].at);
    }
    give_total(r, record, spent, to);
}

static struct str words_of(struct arena *arena, struct str content) {
    struct str marker = STR("\0json:");
    struct json blocks = {0};
    struct error unreadable;
    if (!str_equal(str_slice(content, 0, marker.len), marker))
        return str_trim(content);
    json_parse(str_skip(content, marker.len), &blocks, &unreadable);
    return content_text(arena, blocks);
}

/* Hermes writes a skill out in place of its command, and sends notices in the user's name. */
void hermes_read_prompt(struct arena *arena, struct str words, struct record *record) {
    static const char *const notices[] = {"[IMPORTANT: ", "[System", "[ASYNC DELEGATION",
                                          "[Your active task list"};
    struct str skill = STR("[IMPORTANT: The user has invoked the \"");
    record->kind = RECORD_PROMPT;
    record->key = str_mix((uint64_t)record->at, words);
    if (str_starts_with(words, skill.ptr)) {
        struct str name = inside_tag(words, skill, STR("\""));
        record->command =
            str_from(arena_printf(arena, "%s%.*s", str_starts_with(name, "/") ? "" : "/", STR_ARG(name)));
        record->detail =
            inside_tag(words, STR("alongside the skill invocation: "), STR("\n\n[Runtime note:"));
        return;
    }
    for (size_t i = 0; i < COUNT(notices); i++) {
        if (str_starts_with(words, notices[i]))
            record->kind = RECORD_OTHER;
    }
}

static void read_message(struct reader *r, const struct session *session, bool by_user, int64_t id,
                         int64_t at) {
    struct record record = session->record;
    struct str words = words_of(r->arena, database_text(r->messages, 3));
    record.at = at;
    record.locator = id;
    if (str_starts_with(words, "[CONTEXT COMPACTION") || str_starts_with(words, "[CONTEXT SUMMARY]")) {
        record.kind = RECORD_COMPACTION;
        record.key = str_mix(0, words);
    } else if (by_user && !record.thread.agent.len && !database_number(&r->db, r->repeats, session->id, id)) {
        hermes_read_prompt(r->arena, words, &record);
    }
    r->take(r->context, &record);
}

static void read_messages(struct reader *r, const struct session *session) {
    enum { QUARTER_MS = 15 * MINUTE_MS }; /* every time zone's days start on one */
    struct cut *cut = NULL;
    for (database_start(r->messages, session->id, r->last_message); database_next(&r->db, r->messages);) {
        int64_t id = sqlite3_column_int64(r->messages, 0);
        int64_t at = sqlite3_column_int64(r->messages, 1);
        bool by_user = sqlite3_column_int(r->messages, 2);
        if (id > r->last_message)
            read_message(r, session, by_user, id, at);
        if (by_user) {
            cut = NULL;
            continue;
        }
        if (!cut || cut->at / QUARTER_MS != at / QUARTER_MS) {
            BUF_PUSH(&r->cuts, struct cut, 0);
            cut = BUF_ITEMS(&r->cuts, struct cut) + BUF_COUNT(&r->cuts, struct cut) - 1;
        }
        *cut = (struct cut){at, cut->replies + 1, id > r->last_message};
    }
}

static void read_totals(struct reader *r, const struct session *session) {
    enum { MODEL, TASK, FIRST_AT, LAST_AT, SPENT };
    struct record whole = session->record;
    whole.key = str_mix(0, session->id);
    int64_t split_until = 0;
    for (database_start(r->models, session->id, 0); database_next(&r->db, r->models);) {
        struct record record = whole;
        struct str task = database_text(r->models, TASK);
        int64_t from = sqlite3_column_int64(r->models, FIRST_AT);
        int64_t to = sqlite3_column_int64(r->models, LAST_AT);
        to = to > 0 ? to : session->last_at;
        record.model = database_text(r->models, MODEL);
        if (task.len) { /* which the session's total leaves out */
            record.key = str_mix(str_mix(record.key, task), record.model);
            record.thread = side_calls_of(record.thread);
            record.effort = (struct str){0};
            give_total(r, record, outlay_at(r->models, SPENT), to);
        } else {
            record.ceiling = &session->spent;
            spread_total(r, record, outlay_at(r->models, SPENT), from, to);
            split_until = to;
        }
    }
    /* What the models' rows do not account for. */
    if (split_until)
        give_total(r, whole, session->spent, session->last_at > split_until ? session->last_at : split_until);
    else
        spread_total(r, whole, session->spent, 0, session->last_at);
}

#define IS_AGENT "(source = 'subagent' OR instr(model_config, '\"_delegate_from\"'))"

static void prepare(struct reader *r) {
    struct database *db = &r->db;
    r->root = database_prepare(db, "WITH RECURSIVE line (id) AS (VALUES (?1) UNION SELECT parent_session_id "
                                   "FROM sessions JOIN line USING (id)"
                                   " WHERE parent_session_id NOTNULL AND " IS_AGENT ") SELECT id FROM line");
    r->messages = database_prepare(
        db,
        "SELECT id, " MS(
            "timestamp") ", role = 'user', iif(id > ?2, content, NULL) FROM messages"
                         " WHERE session_id = ?1 AND role IN ('user', 'assistant') ORDER BY timestamp, id");
    /* A branch or a compaction writes old messages again, with new times, faster than a model can answer. */
    r->repeats = database_prepare(
        db, "SELECT 1 FROM messages AS m WHERE id = ?2 AND CASE WHEN EXISTS (SELECT 1 FROM messages WHERE "
            "session_id = ?1"
            "  AND timestamp BETWEEN m.timestamp AND m.timestamp + 0.1 AND id > ?2)"
            " THEN EXISTS (SELECT 1 FROM messages WHERE id < ?2 AND role = 'user' AND content = m.content"
            "  AND session_id IN (?1, (SELECT parent_session_id FROM sessions WHERE id = ?1))) END");
    if (database_has(db, "session_model_usage", "model"))
        r->models = database_prepare(
            db,
            "SELECT model, %s, " MS("min(first_seen)") ", " MS(
                "max(last_seen)") ", total(input_tokens),"
                                  " total(output_tokens), total(cache_read_tokens), "
                                  "total(cache_write_tokens), total(" USD ")"
                                  " FROM session_model_usage WHERE session_id = ?1 GROUP BY 1, 2 ORDER BY 4",
            database_has(db, "session_model_usage", "task") ? "task" : "''");
}

enum {
    SESSION_ROW,
    SESSION_ID,
    SESSION_MODEL,
    SESSION_CONFIG,
    SESSION_FOLDER,
    SESSION_LAST_AT,
    SESSION_LAST_MESSAGE,
    SESSION_SPENT
};

/* Returns false if its settings are damaged. */
static bool read_session(struct reader *r, sqlite3_stmt *row) {
    struct arena *arena = r->arena;
    struct session session = {
        .id = database_copy(arena, row, SESSION_ID),
        .record = {.model = database_copy(arena, row, SESSION_MODEL),
                   .thread = {.folder = database_copy(arena, row, SESSION_FOLDER), .mixed = true}},
        .spent = outlay_at(row, SESSION_SPENT),
        .last_at = sqlite3_column_int64(row, SESSION_LAST_AT),
    };
    struct str settings = database_copy(arena, row, SESSION_CONFIG);
    struct json config = {0};
    struct error ignored;
    bool whole = !settings.len || json_parse(settings, &config, &ignored) == 0;
    session.record.effort = json_text(arena, json_get(json_get(config, "reasoning_config"), "effort"));
    struct thread_name *thread = &session.record.thread;
    for (database_start(r->root, session.id, 0); database_next(&r->db, r->root);)
        thread->session = database_copy(arena, r->root, 0);
    if (!str_equal(thread->session, session.id))
        thread->agent = session.id;
    buf_truncate(&r->cuts, 0);
    if (sqlite3_column_int64(row, SESSION_LAST_MESSAGE) > r->last_message)
        read_messages(r, &session);
    read_totals(r, &session);
    return whole;
}

static void read_sessions(struct reader *r, struct file_reading *file) {
    struct database *db = &r->db;
    struct progress *progress = MEMORY_OF(file, struct progress);
    int64_t newest = database_number(db, database_prepare(db, "SELECT max(id) FROM messages"), STR(""), 0);
    r->last_message = newest < progress->last_message ? 0 : progress->last_message;
    progress->last_message = newest;
    prepare(r);
    /* One at a time, so that no lock outlasts a session. */
    sqlite3_stmt *next = database_prepare(
        db,
        "SELECT rowid, id, model, model_config, %s,"
        " " MS("coalesce((SELECT max(timestamp) FROM messages WHERE session_id = s.id), ended_at, "
               "started_at)") ","
                              " (SELECT max(id) FROM messages WHERE session_id = s.id),"
                              " input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, " USD
                              " FROM sessions AS s WHERE rowid > ?2 ORDER BY rowid LIMIT 1",
        database_has(db, "sessions", "cwd") ? "cwd" : "NULL");
    file->damaged_rows = 0;
    for (int64_t row = 0; database_next(db, database_start(next, STR(""), row)); arena_reset(r->arena)) {
        row = sqlite3_column_int64(next, SESSION_ROW);
        file->damaged_rows += !read_session(r, next);
    }
}

static int read_database(struct file_reading *file, record_taker *take, void *context, struct error *err) {
    struct reader r = {database_open(file->path), &file->arena, take, .context = context};
    if (database_has(&r.db, "sessions", "cache_read_tokens"))
        read_sessions(&r, file);
    else
        database_reject(&r.db, "Hermes");
    buf_free(&r.cuts);
    return database_close(&r.db, err);
}

static struct str prompt_in_database(struct arena *arena, const char *path, int64_t locator, uint64_t key) {
    struct database db = database_open(path);
    sqlite3_stmt *row =
        database_prepare(&db, "SELECT " MS("timestamp") ", content FROM messages WHERE id = ?2");
    struct str text = {0};
    if (database_next(&db, database_start(row, STR(""), locator))) {
        struct record record = {.at = sqlite3_column_int64(row, 0)};
        struct str words = words_of(arena, database_text(row, 1));
        hermes_read_prompt(arena, words, &record);
        if (record.key == key)
            text = record.command.len ? command_line(arena, &record) : str_from(arena_copy(arena, words));
    }
    struct error ignored;
    database_close(&db, &ignored);
    return text;
}

const char *hermes_home(struct arena *arena, const char *home) {
    struct str named = str_trim(str_from(getenv("HERMES_HOME")));
    while (named.len > 1 && str_ends_with(named, "/"))
        named.len--;
    return or_else(arena_copy(arena, named), arena_printf(arena, "%s/.hermes", home));
}

static void find(struct history_search *search, struct arena *arena, const char *home) {
    const char *root = hermes_home(arena, home);
    /* Within a profile, the variable names that profile's folder. */
    const char *above = file_folder(arena, root);
    if (str_ends_with(str_from(above), "/profiles"))
        root = file_folder(arena, above);
    history_search_file(search, arena_printf(arena, "%s/state.db", root));
    DIR *profiles = opendir(arena_printf(arena, "%s/profiles", root));
    if (!profiles)
        return;
    for (const struct dirent *entry; (entry = readdir(profiles));) {
        if (entry->d_name[0] != '.')
            history_search_file(search, arena_printf(arena, "%s/profiles/%s/state.db", root, entry->d_name));
    }
    closedir(profiles);
}

const struct history_format hermes_history = {
    .host = "hermes",
    .version = 1,
    .find = find,
    .read_database = read_database,
    .prompt_in_database = prompt_in_database,
};
