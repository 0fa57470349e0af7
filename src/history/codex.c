#include "history/format.h"

#include "base/clock.h"
#include "history/rollout.h"
#include "history/text.h"

#include <stdlib.h>
#include <string.h>

enum { INPUT, CACHED, WRITTEN, OUTPUT, COUNTS };

/* No line has both a `usage` and a `last_token_usage`, or both a `content` and an item's, or settings in
 * two places, so each pair shares its slots. */
// clang-format off
enum {
    OWN_COUNTS = 0, TOTAL_COUNTS = COUNTS, TYPE = 2 * COUNTS, TIME, PAYLOAD, KIND, ID, ROOT, FORKED_FROM, PARENT,
    SOURCE, SUBAGENT, SPAWN, SPAWNER, CWD, MODEL, EFFORT, TIER, SETTINGS, TURN, RESPONSE, INFO, OWN, TOTAL, ROLE,
    CONTENT, MESSAGE, METADATA, CONTENT_KINDS, ITEM, ITEM_KIND, SLOTS
};
// clang-format on
_Static_assert((int)SLOTS <= MOST_SLOTS, "too many slots");

#define COUNT_WANTS(first)                                                                \
    WANT("input_tokens", (first) + INPUT), WANT("cached_input_tokens", (first) + CACHED), \
        WANT("cache_write_input_tokens", (first) + WRITTEN), WANT("output_tokens", (first) + OUTPUT)

static const struct json_want own_counts[] = {COUNT_WANTS(OWN_COUNTS), {0}};
static const struct json_want total_counts[] = {COUNT_WANTS(TOTAL_COUNTS), {0}};
static const struct json_want info[] = {
    WANT_WITH("total_token_usage", TOTAL, total_counts), WANT_WITH("last_token_usage", OWN, own_counts), {0}};
static const struct json_want spawn[] = {WANT("parent_thread_id", SPAWNER), {0}};
static const struct json_want subagent[] = {WANT_WITH("thread_spawn", SPAWN, spawn), {0}};
static const struct json_want source[] = {WANT_WITH("subagent", SUBAGENT, subagent), {0}};
static const struct json_want settings[] = {
    WANT("model", MODEL), WANT("reasoning_effort", EFFORT), WANT("service_tier", TIER), {0}};
static const struct json_want metadata[] = {WANT("content_item_kinds", CONTENT_KINDS), {0}};
static const struct json_want item[] = {WANT("type", ITEM_KIND), WANT("content", CONTENT), {0}};
static const struct json_want payload[] = {
    WANT("type", KIND),
    WANT("id", ID),
    WANT("role", ROLE),
    WANT("content", CONTENT),
    WANT("message", MESSAGE),
    WANT("turn_id", TURN),
    WANT_WITH("info", INFO, info),
    WANT_WITH("item", ITEM, item),
    WANT_WITH("usage", OWN, own_counts),
    WANT_WITH("internal_chat_message_metadata_passthrough", METADATA, metadata),
    WANT("response_id", RESPONSE),
    WANT("model", MODEL),
    WANT("effort", EFFORT),
    WANT("service_tier", TIER),
    WANT("cwd", CWD),
    WANT("session_id", ROOT),
    WANT("forked_from_id", FORKED_FROM),
    WANT("parent_thread_id", PARENT),
    WANT_WITH("source", SOURCE, source),
    WANT_WITH("thread_settings", SETTINGS, settings),
    {0},
};
static const struct json_want line[] = {
    WANT("timestamp", TIME), WANT("type", TYPE), WANT_WITH("payload", PAYLOAD, payload), {0}};

/* As Codex counts: the input includes what was read from the cache and written to it. */
struct counts {
    int64_t of[COUNTS];
};

struct rollout {
    struct counts total;
    struct counts recorded; /* in lines of their own, since the total last grew */
    uint64_t scope; /* what a copy shares with its original: the turn's id, or else the first ancestor's */
    bool has_total;
    bool unanswered;   /* the model has said nothing since the last prompt */
    bool labels_input; /* messages say whether the user wrote them */
    bool in_copy;
    bool fast;
    char id[64];
    char parent[64]; /* for an agent */
    char effort[32];
    char model[160];
    char folder[1024];
};
_Static_assert(sizeof(struct rollout) <= sizeof(struct file_memory), "it must fit");

enum { UUID_LENGTH = 36, UUID_VERSION_AT = 14 };
#define BITS_FROM_MEMORY (UINT64_MAX >> 16)

static struct counts counts_at(const struct json *found) {
    struct counts counts;
    for (size_t i = 0; i < COUNTS; i++)
        counts.of[i] = usage_count(found[i]);
    return counts;
}

static bool same_counts(const struct counts *a, const struct counts *b) {
    return memcmp(a->of, b->of, sizeof(a->of)) == 0;
}

static struct usage usage_of(struct counts counts) {
    int64_t input = counts.of[INPUT];
    int64_t cached = counts.of[CACHED] < input ? counts.of[CACHED] : input;
    int64_t written = counts.of[WRITTEN] < input - cached ? counts.of[WRITTEN] : input - cached;
    return (struct usage){input - cached - written, counts.of[OUTPUT], cached, .write_5m = written};
}

/* A fork gives its copies new times, so what has no id is known by how far the conversation had come. */
static uint64_t place_of(const struct rollout *rollout, enum record_kind kind) {
    return mix_numbers(rollout->scope + kind, rollout->total.of, COUNTS);
}

static struct str first_text(struct arena *arena, struct json preferred, struct json other) {
    struct str text = json_text(arena, preferred);
    return text.len ? text : json_text(arena, other);
}

/* The first is the file's own. A fork goes on with those of its ancestors. */
static void read_meta(struct arena *arena, const struct json *found, struct rollout *rollout) {
    if (!rollout->has_total)
        rollout->scope = str_mix(0, first_text(arena, found[FORKED_FROM], found[ID]));
    if (is_set(rollout->id))
        return;
    KEEP_TEXT(rollout->id, json_text(arena, found[ID]));
    KEEP_TEXT(rollout->folder, json_text(arena, found[CWD]));
    struct str parent = first_text(arena, found[PARENT], found[SPAWNER]);
    struct str root = json_text(arena, found[ROOT]);
    bool knows_root = (parent.len || found[SUBAGENT].span.len) && root.len && !str_is(root, rollout->id);
    KEEP_TEXT(rollout->parent, knows_root ? root : parent);
}

static void read_settings(struct arena *arena, const struct json *found, struct rollout *rollout) {
    if (json_type(found[MODEL]) == JSON_STRING)
        KEEP_TEXT(rollout->model, json_text(arena, found[MODEL]));
    KEEP_TEXT(rollout->effort, json_text(arena, found[EFFORT]));
    if (found[SETTINGS].span.len || found[TIER].span.len)
        rollout->fast = json_is(found[TIER], "priority") || json_is(found[TIER], "fast");
}

static bool sorts_by_age(struct str id) {
    return id.len == UUID_LENGTH && id.ptr[UUID_VERSION_AT] == '7';
}

static void start_turn(struct str turn, struct rollout *rollout) {
    if (turn.len == UUID_LENGTH) /* early versions numbered them */
        rollout->scope = str_mix(0, turn);
    rollout->in_copy = sorts_by_age(turn) && sorts_by_age(str_from(rollout->id)) &&
                       memcmp(turn.ptr, rollout->id, turn.len) < 0;
}

static void read_usage_record(struct arena *arena, const struct json *found, struct rollout *rollout,
                              struct record *record) {
    struct str id = json_text(arena, found[RESPONSE]);
    if (!id.len)
        return; /* the total that follows will count it */
    struct counts counts = counts_at(found + OWN_COUNTS);
    for (size_t i = 0; i < COUNTS; i++)
        rollout->recorded.of[i] += counts.of[i];
    record->kind = RECORD_RESPONSE;
    record->key = str_mix(0, id);
    record->model = json_text(arena, found[MODEL]);
    record->usage = usage_of(counts);
}

static void read_total(const struct json *found, struct rollout *rollout, struct record *record) {
    struct counts total = counts_at(found + TOTAL_COUNTS);
    if (json_type(found[TOTAL]) != JSON_OBJECT || same_counts(&total, &rollout->total))
        return;
    bool has_last = json_type(found[OWN]) == JSON_OBJECT;
    struct counts last = has_last ? counts_at(found + OWN_COUNTS) : total;
    bool from_zero = has_last && same_counts(&total, &last);
    /* A fork starts from its parent's total, and may say so before its first response. */
    bool inherited = !rollout->has_total && has_last && !from_zero && rollout->unanswered;
    bool grew = rollout->has_total && !from_zero;
    struct counts growth;
    for (size_t i = 0; i < COUNTS; i++) {
        growth.of[i] = total.of[i] - rollout->total.of[i];
        grew &= growth.of[i] >= 0;
    }
    struct counts unrecorded = grew ? growth : last;
    for (size_t i = 0; i < COUNTS; i++)
        unrecorded.of[i] -=
            rollout->recorded.of[i] < unrecorded.of[i] ? rollout->recorded.of[i] : unrecorded.of[i];
    rollout->total = total;
    rollout->has_total = true;
    rollout->recorded = (struct counts){0};
    if (inherited || !unrecorded.of[INPUT])
        return;
    record->kind = RECORD_RESPONSE;
    record->key = place_of(rollout, RECORD_RESPONSE);
    record->usage = usage_of(unrecorded);
    record->usage.is_sum = has_last && !same_counts(&unrecorded, &last);
}

static void read_prompt(struct arena *arena, struct json content, struct rollout *rollout,
                        struct record *record) {
    rollout->unanswered = true;
    if (is_set(rollout->parent))
        return;
    uint64_t words = str_mix(0, content_text(arena, content));
    record->kind = RECORD_PROMPT;
    record->key = words ^ (place_of(rollout, RECORD_PROMPT) & BITS_FROM_MEMORY);
    record->content = content;
}

static void read_item(struct arena *arena, const struct json *found, struct rollout *rollout,
                      struct record *record) {
    if (!json_is(found[ROLE], "user")) {
        rollout->unanswered &= json_is(found[ROLE], "developer");
        return;
    }
    rollout->labels_input = json_type(found[CONTENT_KINDS]) == JSON_ARRAY;
    for (struct json_cursor each = json_walk(found[CONTENT_KINDS]); json_next(&each);) {
        if (str_starts_with(json_text(arena, each.value), "user.")) {
            read_prompt(arena, found[CONTENT], rollout, record);
            return;
        }
    }
}

static void read_event(struct arena *arena, const struct json *found, struct rollout *rollout,
                       struct record *record) {
    struct json kind = found[KIND];
    if (json_is(kind, "token_count"))
        read_total(found, rollout, record);
    else if (json_is(kind, "task_started") || json_is(kind, "turn_started"))
        start_turn(json_text(arena, found[TURN]), rollout);
    else if (json_is(kind, "thread_settings_applied"))
        read_settings(arena, found, rollout);
    else if (!rollout->labels_input && json_is(kind, "user_message"))
        read_prompt(arena, found[MESSAGE], rollout, record);
    else if (!rollout->labels_input && json_is(kind, "item_completed") &&
             json_is(found[ITEM_KIND], "UserMessage"))
        read_prompt(arena, found[CONTENT], rollout, record);
}

/* For a file that has lost its first line: its name ends in the id. */
static struct str id_in_path(struct str path) {
    struct str stem = str_slice(path, 0, str_find(path, STR(".jsonl")));
    return str_tail(stem, UUID_LENGTH);
}

static void read_line(struct file_reading *file, const struct json *found, struct record *record) {
    struct arena *arena = &file->arena;
    struct rollout *rollout = MEMORY_OF(file, struct rollout);
    struct json type = found[TYPE];
    if (!rollout->scope)
        rollout->scope = str_mix(0, id_in_path(str_from(file->path)));
    if (!usage_counts_are_sound(found + OWN_COUNTS, COUNTS))
        record->kind = RECORD_DAMAGED;
    else if (json_is(type, "response_item"))
        read_item(arena, found, rollout, record);
    else if (json_is(type, "event_msg"))
        read_event(arena, found, rollout, record);
    else if (json_is(type, "token_usage_record"))
        read_usage_record(arena, found, rollout, record);
    else if (json_is(type, "turn_context"))
        read_settings(arena, found, rollout);
    else if (json_is(type, "session_meta"))
        read_meta(arena, found, rollout);
    else if (json_is(type, "compacted"))
        *record = (struct record){RECORD_COMPACTION, .key = place_of(rollout, RECORD_COMPACTION)};
    /* An agent is given only some of its parent's lines, and those would not get the originals' keys. */
    if (rollout->in_copy && is_set(rollout->parent))
        record->kind = RECORD_OTHER;
    if (record->kind == RECORD_OTHER)
        return;
    struct str id = is_set(rollout->id) ? str_from(rollout->id) : id_in_path(str_from(file->path));
    record->thread = is_set(rollout->parent) ? (struct thread_name){str_from(rollout->parent), .agent = id}
                                             : (struct thread_name){.session = id};
    record->thread.folder = str_from(rollout->folder);
    record->at = clock_parse(json_text(arena, found[TIME]));
    record->is_copy = rollout->in_copy;
    record->model = record->model.len ? record->model : str_from(rollout->model);
    record->effort = str_from(rollout->effort);
    record->usage.fast = rollout->fast;
}

static struct str text_of(struct arena *arena, const struct record *record) {
    return content_text(arena, record->content);
}

static bool is_rollout(struct str path) {
    return str_ends_with(path, ".jsonl") || str_ends_with(path, ".jsonl.zst");
}

static void find(struct history_search *search, struct arena *arena, const char *home) {
    enum { DEPTH = 4 }; /* YEAR/MONTH/DAY/, and one to spare */
    const char *root = or_else(getenv("CODEX_HOME"), arena_printf(arena, "%s/.codex", home));
    history_search_folder(search, arena_printf(arena, "%s/sessions", root), DEPTH, is_rollout);
    history_search_folder(search, arena_printf(arena, "%s/archived_sessions", root), DEPTH, is_rollout);
}

/* A subagent's file is named by the hook for its own end. */
static void find_conversation(struct history_search *search, struct arena *arena, const char *transcript) {
    (void)arena;
    history_search_file(search, transcript);
}

const struct history_format codex_history = {
    .host = "codex",
    .version = 1,
    .find = find,
    .wants = line,
    .read_line = read_line,
    .text = text_of,
    .key_bits_from_memory = BITS_FROM_MEMORY,
    .recall = rollout_recall,
    .find_conversation = find_conversation,
};
