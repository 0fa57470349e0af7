#include "history/format.h"

#include "base/clock.h"
#include "base/map.h"
#include "history/database.h"
#include "history/text.h"

#include <stdlib.h>
#include <string.h>

/* Each version has its own tables. A database that was migrated has both. */
enum version { V1, V2, VERSIONS };
static const struct {
    const char *sessions;
    const char *messages;
    const char *type;
} tables[VERSIONS] = {{"session", "message", "NULL"}, {"session_v2", "session_message", "type"}};

// clang-format off
enum {
    ROLE, PARENT, IS_SUMMARY, WORDS, MODEL, MODEL_ID, VARIANT, COST, TOKENS, TOTAL, INPUT, OUTPUT, REASONING,
    CACHE, READ, WRITE, SLOTS
};
// clang-format on

static const struct json_want cache[] = {WANT("read", READ), WANT("write", WRITE), {0}};
static const struct json_want tokens[] = {
    WANT("total", TOTAL),
    WANT("input", INPUT),
    WANT("output", OUTPUT),
    WANT("reasoning", REASONING),
    WANT_WITH("cache", CACHE, cache),
    {0},
};
static const struct json_want model[] = {WANT("id", MODEL_ID), WANT("variant", VARIANT), {0}};
static const struct json_want message[] = {
    WANT("role", ROLE),
    WANT("parentID", PARENT),
    WANT("summary", IS_SUMMARY),
    WANT("text", WORDS),
    WANT("modelID", MODEL_ID),
    WANT("variant", VARIANT),
    WANT_WITH("model", MODEL, model),
    WANT("cost", COST),
    WANT_WITH("tokens", TOKENS, tokens),
    {0},
};

enum { PART_TYPE, PART_TEXT, PART_SYNTHETIC, PART_IGNORED, PART_COMMAND, PART_PROMPT, PART_SLOTS };
static const struct json_want part[] = {
    WANT("type", PART_TYPE),
    WANT("text", PART_TEXT),
    WANT("synthetic", PART_SYNTHETIC),
    WANT("ignored", PART_IGNORED),
    WANT("command", PART_COMMAND),
    WANT("prompt", PART_PROMPT),
    {0},
};

/* How far one table has been read. */
struct progress {
    int64_t last_row;
    uint64_t last_id; /* to notice that rows were numbered anew, as they are after a deletion */
    int64_t updated_at;
    int64_t damaged;
};
_Static_assert(VERSIONS * sizeof(struct progress) <= sizeof(struct file_memory), "it must fit");

struct session {
    struct thread_name thread;
    int64_t created_at;
    uint64_t
        seed; /* of its keys: children run side by side, so times alone would not tell their rows apart */
};

struct reader {
    struct database *db;
    enum version version;
    struct arena *arena; /* for one row */
    struct arena session_arena;
    struct map sessions;
    sqlite3_stmt *rows;
    sqlite3_stmt *session;
    sqlite3_stmt *parts;   /* NULL without that table */
    sqlite3_stmt *v1_time; /* likewise */
    struct str words;      /* of the last prompt */
    bool damaged;          /* the last row */
};

enum { ROW, ROW_ID, ROW_SESSION, ROW_CREATED, ROW_UPDATED, ROW_TYPE, ROW_DATA };

static bool has_version(struct database *db, enum version version) {
    return database_has(db, tables[version].sessions, "id") &&
           database_has(db, tables[version].messages, "data");
}

static struct reader start_reader(struct database *db, enum version version, struct arena *arena) {
    const char *sessions = tables[version].sessions;
    const char *messages = tables[version].messages;
    struct reader r = {db, version, .arena = arena};
    /* The rows after ?2 up to ?3, that are after ?4 or were updated since ?5. */
    r.rows = database_prepare(
        db,
        "SELECT rowid, id, session_id, time_created, time_updated, %s, data FROM %s"
        " WHERE rowid > ?2 AND rowid <= ?3 AND (rowid > ?4 OR time_updated >= ?5) ORDER BY rowid",
        tables[version].type, messages);
    /* Its folder, time and root, and the child that it is, or is a fork of. */
    r.session = database_prepare(
        db,
        "WITH RECURSIVE line (id, parent) AS (SELECT id, parent_id FROM %s WHERE id = ?1"
        "  UNION SELECT parent, (SELECT parent_id FROM %s WHERE id = parent) FROM line WHERE parent NOTNULL)"
        " SELECT directory, time_created, (SELECT id FROM line WHERE parent ISNULL),"
        "  CASE WHEN parent_id NOTNULL THEN id WHEN first < time_created THEN"
        "   (SELECT id FROM %s AS child WHERE parent_id NOTNULL"
        "    AND first = (SELECT min(time_created) FROM %s WHERE session_id = child.id)) END"
        " FROM %s, (SELECT min(time_created) AS first FROM %s WHERE session_id = ?1) WHERE id = ?1",
        sessions, sessions, sessions, messages, sessions, messages);
    if (database_has(db, "part", "data"))
        r.parts = database_prepare(db, "SELECT data FROM part WHERE message_id = ?1 ORDER BY id");
    if (has_version(db, V1))
        r.v1_time = database_prepare(db, "SELECT time_created FROM message WHERE id = ?1");
    return r;
}

static void free_reader(struct reader *r) {
    arena_free(&r->session_arena);
    map_free(&r->sessions);
}

static void choose_rows(struct reader *r, int64_t after, int64_t until, const struct progress *read) {
    /* A prompt's parts follow its row, and rows are not committed quite in the order of their times. */
    enum { OVERLAP_MS = MINUTE_MS };
    database_start(r->rows, STR(""), after);
    sqlite3_bind_int64(r->rows, 3, until);
    sqlite3_bind_int64(r->rows, 4, read->last_row);
    sqlite3_bind_int64(r->rows, 5, read->updated_at - OVERLAP_MS);
}

static bool go_to_row(struct reader *r, int64_t row) {
    choose_rows(r, row - 1, row, &(struct progress){0});
    return database_next(r->db, r->rows);
}

static const struct session *session_of(struct reader *r, struct str id) {
    struct arena *arena = &r->session_arena;
    struct session *session = map_get(&r->sessions, str_mix(0, id));
    if (session)
        return session;
    session = ARENA_NEW(arena, struct session, 1);
    map_put(&r->sessions, str_mix(0, id), session);
    struct thread_name *thread = &session->thread;
    thread->session = str_from(arena_copy(arena, id));
    for (database_start(r->session, id, 0); database_next(r->db, r->session);) {
        struct str root = database_copy(arena, r->session, 2);
        if (root.len && !str_equal(root, id))
            *thread = (struct thread_name){root, .agent = thread->session};
        thread->folder = database_copy(arena, r->session, 0);
        session->created_at = sqlite3_column_int64(r->session, 1);
        struct str child = database_text(r->session, 3);
        session->seed = child.len ? str_mix(0, child) : 0;
    }
    return session;
}

static bool pick(struct reader *r, struct str data, const struct json_want *wants, struct json *found) {
    struct json root;
    struct error ignored;
    bool whole =
        json_parse_picking(data, wants, found, &root, &ignored) == 0 && json_type(root) == JSON_OBJECT;
    r->damaged |= !whole;
    return whole;
}

/* Returns whether the user wrote any of them: OpenCode also speaks in the user's name. */
static bool read_parts(struct reader *r, struct str id, struct record *record) {
    struct buf words = {0};
    bool by_user = false;
    for (database_start(r->parts, id, 0); database_next(r->db, r->parts);) {
        struct json found[PART_SLOTS] = {0};
        if (!pick(r, database_text(r->parts, 0), part, found) || json_is(found[PART_TYPE], "compaction") ||
            json_bool(found[PART_SYNTHETIC], false) || json_bool(found[PART_IGNORED], false))
            continue;
        by_user = true;
        if (json_type(found[PART_COMMAND]) == JSON_STRING)
            record->command =
                str_from(arena_printf(r->arena, "/%s", json_string(r->arena, found[PART_COMMAND])));
        json_add_text(&words, found[json_is(found[PART_TYPE], "subtask") ? PART_PROMPT : PART_TEXT]);
        buf_add_char(&words, '\n');
    }
    r->words = str_from(buf_finish(&words, r->arena));
    return by_user;
}

static void read_usage(struct arena *arena, const struct json *found, struct record *record) {
    struct usage *usage = &record->usage;
    *usage = (struct usage){usage_count(found[INPUT]), usage_count(found[OUTPUT]), usage_count(found[READ]),
                            .write_5m = usage_count(found[WRITE])};
    /* Earlier versions counted reasoning in the output too, as their totals show. */
    if (usage_count(found[TOTAL]) != usage_prompt_tokens(usage) + usage->output)
        usage->output += usage_count(found[REASONING]);
    record->host_usd = json_number(found[COST], 0);
    record->model = json_text(arena, found[MODEL_ID]);
    if (!json_is(found[VARIANT], "default"))
        record->effort = json_text(arena, found[VARIANT]);
}

static struct record read_row(struct reader *r) {
    struct record record = {0};
    struct json found[SLOTS] = {0};
    struct str id = database_text(r->rows, ROW_ID);
    r->damaged = false;
    /* A migration keeps ids, and the original says more. */
    if ((r->version == V2 && database_number(r->db, r->v1_time, id, 0)) ||
        !pick(r, database_text(r->rows, ROW_DATA), message, found))
        return record;
    const struct session *session = session_of(r, database_text(r->rows, ROW_SESSION));
    struct str type = r->version == V1 ? json_text(r->arena, found[ROLE]) : database_text(r->rows, ROW_TYPE);
    int64_t created_at = record.at = sqlite3_column_int64(r->rows, ROW_CREATED);
    uint64_t seed = session->seed;
    if (str_is(type, "user") && !session->thread.agent.len) {
        r->words = json_text(r->arena, found[WORDS]);
        if (r->version == V2 || !r->parts || read_parts(r, id, &record))
            record.kind = RECORD_PROMPT;
    } else if (str_is(type, "compaction") || json_bool(found[IS_SUMMARY], false)) {
        record.kind = RECORD_COMPACTION;
        read_usage(r->arena, found, &record);
        /* Version 2 dates it by the message that asked for it. */
        int64_t asked_at = database_number(r->db, r->v1_time, json_text(r->arena, found[PARENT]), 0);
        created_at = asked_at ? asked_at : created_at;
    } else if (str_is(type, "assistant")) {
        record.kind = RECORD_RESPONSE;
        read_usage(r->arena, found, &record);
        seed = MIX_NUMBERS(str_mix(seed, record.model), usage_prompt_tokens(&record.usage));
    }
    /* A fork gives its copies new ids, but keeps their times. */
    record.key = MIX_NUMBERS(seed, record.kind, created_at);
    record.is_copy = record.at < session->created_at;
    record.thread = session->thread;
    record.locator = (int64_t)((uint64_t)sqlite3_column_int64(r->rows, ROW) * VERSIONS + r->version);
    return record;
}

static uint64_t id_of_row(struct reader *r, int64_t row) {
    uint64_t id = go_to_row(r, row) ? str_mix(0, database_text(r->rows, ROW_ID)) : 0;
    sqlite3_reset(r->rows);
    return id;
}

static void read_table(struct reader *r, struct progress *progress, record_taker *take, void *context) {
    enum { ROWS_A_LOCK = 2048 };
    const char *table = tables[r->version].messages;
    sqlite3_stmt *chunk_end = database_prepare(
        r->db, "SELECT max(row) FROM (SELECT rowid AS row FROM %s WHERE rowid > ?2 ORDER BY rowid LIMIT %d)",
        table, ROWS_A_LOCK);
    if (id_of_row(r, progress->last_row) != progress->last_id)
        *progress = (struct progress){0};
    const struct progress before = *progress;
    int64_t started_at = clock_now_ms();
    for (int64_t after = 0, until; (until = database_number(r->db, chunk_end, STR(""), after));
         after = until) {
        for (choose_rows(r, after, until, &before); database_next(r->db, r->rows); arena_reset(r->arena)) {
            struct record record = read_row(r);
            take(context, &record);
            int64_t row = sqlite3_column_int64(r->rows, ROW);
            int64_t updated_at = sqlite3_column_int64(r->rows, ROW_UPDATED);
            if (updated_at > progress->updated_at && updated_at <= started_at)
                progress->updated_at = updated_at;
            if (row > before.last_row) {
                progress->damaged += r->damaged;
                progress->last_row = row;
                progress->last_id = str_mix(0, database_text(r->rows, ROW_ID));
            }
        }
    }
}

static int read_database(struct file_reading *file, record_taker *take, void *context, struct error *err) {
    struct database db = database_open(file->path);
    struct progress *progress = MEMORY_OF(file, struct progress);
    bool known = false;
    for (enum version version = V1; version < VERSIONS; version++) {
        if (!has_version(&db, version))
            continue;
        known = true;
        struct reader r = start_reader(&db, version, &file->arena);
        read_table(&r, &progress[version], take, context);
        free_reader(&r);
    }
    if (!known)
        database_reject(&db, "OpenCode");
    file->damaged_rows = progress[V1].damaged + progress[V2].damaged;
    return database_close(&db, err);
}

static struct str prompt_in_database(struct arena *arena, const char *path, int64_t locator, uint64_t key) {
    struct database db = database_open(path);
    struct reader r = start_reader(&db, locator % VERSIONS ? V2 : V1, arena);
    struct str words = {0};
    if (go_to_row(&r, locator / VERSIONS) && read_row(&r).key == key)
        words = str_from(arena_copy(arena, str_trim(r.words)));
    struct error ignored;
    free_reader(&r);
    database_close(&db, &ignored);
    return words;
}

/* Each release channel but the usual ones has an opencode-CHANNEL.db. */
static bool is_database(struct str path) {
    struct str name = {0};
    while (path.len)
        name = str_cut(&path, '/');
    return str_is(name, "opencode.db") || (str_starts_with(name, "opencode-") && str_ends_with(name, ".db"));
}

static void find(struct history_search *search, struct arena *arena, const char *home) {
    const char *data = or_else(getenv("XDG_DATA_HOME"), arena_printf(arena, "%s/.local/share", home));
    const char *folder = arena_printf(arena, "%s/opencode", data);
    const char *named = getenv("OPENCODE_DB");
    history_search_folder(search, folder, 0, is_database);
    if (is_set(named))
        history_search_file(search, named[0] == '/' ? named : arena_printf(arena, "%s/%s", folder, named));
}

const struct history_format opencode_history = {
    .host = "opencode",
    .version = 1,
    .find = find,
    .read_database = read_database,
    .prompt_in_database = prompt_in_database,
};
