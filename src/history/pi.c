#include "history/pi.h"

#include "base/clock.h"
#include "base/json_file.h"
#include "history/format.h"
#include "history/text.h"

#include <stdlib.h>

/* A message has its model, level and usage inside it, and other entries at the top, so they share slots. */
// clang-format off
enum {
    TYPE, ID, TIME, CWD, PARENT, KIND, MESSAGE, ROLE, SENT_AT, CONTENT, CALL, TOOL, RESPONSE, MODEL, LEVEL,
    USAGE, INPUT, OUTPUT, READ, WRITE, WRITE_1H, COST, USD, DETAILS, NESTED, SLOTS
};
// clang-format on
_Static_assert((int)SLOTS <= MOST_SLOTS, "too many slots");

static const struct json_want cost[] = {WANT("total", USD), {0}};
static const struct json_want usage[] = {
    WANT("input", INPUT),
    WANT("output", OUTPUT),
    WANT("cacheRead", READ),
    WANT("cacheWrite", WRITE),
    WANT("cacheWrite1h", WRITE_1H),
    WANT_WITH("cost", COST, cost),
    {0},
};
static const struct json_want block[] = {WANT("id", CALL), {0}};
static const struct json_want message[] = {
    WANT("role", ROLE),
    WANT_WITH("content", CONTENT, block),
    WANT("timestamp", SENT_AT),
    WANT("toolName", TOOL),
    WANT("details", DETAILS),
    WANT("nestedCalls", NESTED),
    WANT("model", MODEL),
    WANT_WITH("usage", USAGE, usage),
    WANT("responseId", RESPONSE),
    WANT("thinkingLevel", LEVEL),
    {0},
};
static const struct json_want line[] = {
    WANT("type", TYPE),
    WANT("id", ID),
    WANT("timestamp", TIME),
    WANT_WITH("message", MESSAGE, message),
    WANT_WITH("usage", USAGE, usage),
    WANT("kind", KIND),
    WANT("model", MODEL),
    WANT("modelId", MODEL),
    WANT("thinkingLevel", LEVEL),
    WANT("cwd", CWD),
    WANT("parentSession", PARENT),
    WANT("branchedFrom", PARENT),
    {0},
};

struct session {
    int64_t forked_at;
    char id[128];
    char level[32];
    char model[160];
    char folder[1024];
};
_Static_assert(sizeof(struct session) <= sizeof(struct file_memory), "it must fit");

/* Of a name like 2027-01-02T07-09-28-814Z_ID; empty for any other. */
static struct str id_in_name(struct str name) {
    struct str time = str_cut(&name, '_');
    bool dated = time.len == STR("2027-01-02T07-09-28-814Z").len && str_ends_with(time, "Z");
    return dated ? str_slice(name, 0, str_find(name, STR(".jsonl"))) : (struct str){0};
}

/* A child's file lies somewhere in a folder that is named after its parent's file. */
static struct thread_name thread_of(const char *path, const struct session *session) {
    struct thread_name thread = {.folder = str_from(session->folder)};
    struct str rest = str_from(path);
    while (rest.len && !thread.session.len)
        thread.session = id_in_name(str_cut(&rest, '/'));
    if (rest.len)
        thread.agent = is_set(session->id) ? str_from(session->id) : rest;
    else if (is_set(session->id) || !thread.session.len)
        thread.session = str_from(or_else(session->id, path));
    return thread;
}

static void read_usage(const struct json *found, struct record *record) {
    struct json as_anthropic[USAGE_SLOTS] = {
        [USAGE_INPUT] = found[INPUT], [USAGE_OUTPUT] = found[OUTPUT],     [USAGE_READ] = found[READ],
        [USAGE_WRITE] = found[WRITE], [USAGE_WRITE_1H] = found[WRITE_1H],
    };
    record->usage = usage_from_picked(as_anthropic);
    record->host_usd = json_number(found[USD], 0);
}

/* Pi writes a skill out in place of the command that asked for it. */
static void read_command(struct arena *arena, struct str text, struct record *record) {
    struct str opener = STR("<skill name=\"");
    struct str closer = STR("\n</skill>");
    if (!str_starts_with(text, opener.ptr))
        return;
    struct str name = inside_tag(text, opener, STR("\""));
    record->command = str_from(arena_printf(arena, "/skill:%.*s", STR_ARG(name)));
    record->detail = str_trim(str_skip(text, str_find(text, closer) + closer.len));
}

/* Pi makes up ids when it opens a file from before it had any, so an entry's id is trusted only beside
 * something that came later. A message's own time is the one that every kind of fork keeps. */
static uint64_t key_of(struct arena *arena, const struct json *found, const struct record *record) {
    bool born_with_id = found[RESPONSE].span.len || found[LEVEL].span.len ||
                        (found[USAGE].span.len && !json_is(found[ROLE], "assistant"));
    if (born_with_id && found[ID].span.len)
        return str_mix((uint64_t)record->at, json_text(arena, found[ID]));
    const struct usage *used = &record->usage;
    return MIX_NUMBERS(str_mix(record->kind, json_text(arena, found[CALL])),
                       json_integer(found[SENT_AT], record->at), used->input, used->output, used->cache_read,
                       used->write_5m + used->write_1h);
}

/* pi-subagents adds a child's usage to the result that started it or waited for it, and Pi adds a call's to
 * its script's. The user can rename the tool that waits. */
static bool repeats_children(struct arena *arena, const struct json *found) {
    bool repeats = str_starts_with(json_text(arena, found[TOOL]), "subagent") ||
                   json_get(found[DETAILS], "completions").span.len;
    for (struct json_cursor call = json_walk(json_get(found[NESTED], "calls")); json_next(&call);)
        repeats |= json_is(json_get(call.value, "name"), "bg_wait");
    return repeats;
}

static enum record_kind kind_of(struct arena *arena, const struct json *found) {
    if (!usage_counts_are_sound(found + INPUT, WRITE_1H - INPUT + 1))
        return RECORD_DAMAGED;
    if (json_is(found[TYPE], "compaction"))
        return RECORD_COMPACTION;
    if (json_is(found[ROLE], "user"))
        return RECORD_PROMPT;
    /* A child's usage is counted from its own file. */
    if (json_type(found[USAGE]) != JSON_OBJECT || repeats_children(arena, found))
        return RECORD_OTHER;
    return RECORD_RESPONSE;
}

static void remember(struct arena *arena, const struct json *found, struct session *session) {
    if (json_is(found[TYPE], "session")) {
        KEEP_TEXT(session->id, json_text(arena, found[ID]));
        KEEP_TEXT(session->folder, json_text(arena, found[CWD]));
        if (json_type(found[PARENT]) == JSON_STRING)
            session->forked_at = clock_parse(json_text(arena, found[TIME]));
    }
    if (json_type(found[MODEL]) == JSON_STRING && !json_is(found[TYPE], "usage"))
        KEEP_TEXT(session->model, json_text(arena, found[MODEL]));
    if (json_type(found[LEVEL]) == JSON_STRING)
        KEEP_TEXT(session->level, json_text(arena, found[LEVEL]));
}

static void read_line(struct file_reading *file, const struct json *found, struct record *record) {
    struct arena *arena = &file->arena;
    struct session *session = MEMORY_OF(file, struct session);
    remember(arena, found, session);
    record->kind = kind_of(arena, found);
    if (record->kind == RECORD_OTHER)
        return;
    read_usage(found, record);
    record->at = clock_parse(json_text(arena, found[TIME]));
    record->is_copy = record->at < session->forked_at;
    record->thread = thread_of(file->path, session);
    record->content = found[CONTENT];
    record->key = key_of(arena, found, record);
    record->model = json_text(arena, found[MODEL]);
    if (!record->model.len && !found[TOOL].span.len)
        record->model = str_from(session->model);
    if (record->kind == RECORD_PROMPT && record->thread.agent.len) {
        record->kind = RECORD_OTHER;
    } else if (record->kind == RECORD_PROMPT) {
        struct str text = content_text(arena, record->content);
        record->key = str_mix(record->key, text);
        read_command(arena, text, record);
    } else if (json_is(found[ROLE], "assistant") || json_is(found[KIND], "cache_warm")) {
        record->effort = str_from(session->level);
    } else if (record->kind == RECORD_RESPONSE) {
        record->thread = side_calls_of(record->thread);
    }
}

static struct str text_of(struct arena *arena, const struct record *record) {
    return record->command.len ? command_line(arena, record) : content_text(arena, record->content);
}

/* The artifacts repeat the children's usage. */
static bool is_session(struct str path) {
    return str_ends_with(path, ".jsonl") && !str_contains(path, "/subagent-artifacts/");
}

static const char *expanded(struct arena *arena, const char *home, const char *path) {
    bool at_home = same_text(path, "~") || str_starts_with(str_from(path), "~/");
    return at_home ? arena_printf(arena, "%s%s", home, path + 1) : path;
}

const char *pi_agent_folder(struct arena *arena, const char *home) {
    return expanded(arena, home, or_else(getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"));
}

struct json pi_settings_in(struct arena *arena, const char *folder) {
    struct json_file file;
    struct error pi_reports_it;
    const char *path = arena_printf(arena, "%s/settings.json", folder);
    return json_file_read(arena, path, &file, &pi_reports_it) == 0 ? file.root : (struct json){0};
}

static const char *folder_in_settings(struct arena *arena, const char *settings_folder) {
    return json_string(arena, json_get(pi_settings_in(arena, settings_folder), "sessionDir"));
}

static void find(struct history_search *search, struct arena *arena, const char *home) {
    enum { DEPTH = 12 }; /* PROJECT/PARENT/RUN/run-0/, and three more for each child of a child */
    const char *agent = pi_agent_folder(arena, home);
    const char *folders[] = {
        arena_printf(arena, "%s/sessions", agent),
        getenv("PI_CODING_AGENT_SESSION_DIR"),
        folder_in_settings(arena, agent),
        folder_in_settings(arena, ".pi"),
    };
    for (size_t i = 0; i < COUNT(folders); i++) {
        if (is_set(folders[i]))
            history_search_folder(search, expanded(arena, home, folders[i]), DEPTH, is_session);
    }
}

const struct history_format pi_history = {
    .host = "pi",
    .version = 1,
    .find = find,
    .wants = line,
    .read_line = read_line,
    .text = text_of,
};
