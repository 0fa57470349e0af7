#include "history/messages.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/map.h"

#include <string.h>

// clang-format off
enum { TYPE, SUBTYPE, UUID, PARENT, SIDECHAIN, IS_ERROR, MESSAGE, RESPONSE, CONTENT, ATTACHMENT, ATTACHED, PROMPT,
       COMPACTION, SLOTS };
// clang-format on

static const struct json_want message_wants[] = {WANT("id", RESPONSE), WANT("content", CONTENT), {0}};
static const struct json_want attachment_wants[] = {WANT("type", ATTACHED), WANT("prompt", PROMPT), {0}};
static const struct json_want line_wants[] = {
    WANT("type", TYPE),
    WANT("subtype", SUBTYPE),
    WANT("uuid", UUID),
    WANT("parentUuid", PARENT),
    WANT("isSidechain", SIDECHAIN),
    WANT("isApiErrorMessage", IS_ERROR),
    WANT("compactMetadata", COMPACTION),
    WANT_WITH("message", MESSAGE, message_wants),
    WANT_WITH("attachment", ATTACHMENT, attachment_wants),
    {0},
};

/* One line of the conversation. */
struct entry {
    uint64_t uuid;
    uint64_t parent;   /* 0 if it names none: then it follows the line before */
    uint64_t response; /* shared by the lines of one response */
    bool from_user;
    struct json content; /* absent if the model never sees it */
    bool is_boundary;    /* a compaction */
    bool live;
    struct entry *next;
};

struct reading {
    struct arena arena;
    bool of_subagent; /* whose lines are all marked as a side chain */
    struct entry *first;
    struct map results; /* the live results, by the id of their call */
};

static uint64_t key_of(struct json id) {
    return json_type(id) == JSON_STRING ? str_mix(0, id.span) | 1 : 0;
}

static struct entry entry_of(const struct json *found) {
    struct entry entry = {.uuid = key_of(found[UUID]), .parent = key_of(found[PARENT])};
    entry.is_boundary = json_is(found[SUBTYPE], "compact_boundary");
    entry.from_user = !json_is(found[TYPE], "assistant");
    if (!entry.from_user && !json_bool(found[IS_ERROR], false)) {
        entry.content = found[CONTENT];
        entry.response = key_of(found[found[RESPONSE].span.len ? RESPONSE : UUID]);
    } else if (json_is(found[TYPE], "user")) {
        entry.content = found[CONTENT];
    } else if (json_is(found[ATTACHED], "queued_command")) {
        entry.content = found[PROMPT];
    }
    return entry;
}

/* When a lost line breaks the chain, all that lies between it and the compaction before is the best guess. */
static void bridge_break(struct reading *reading, const struct entry *oldest_live) {
    for (struct entry *entry = reading->first; entry != oldest_live; entry = entry->next) {
        entry->live = true;
        if (entry->is_boundary)
            reading->first = entry;
    }
}

/* Takes lines off the end of `text` until one belongs to the conversation. NULL if none does. */
static struct entry *previous_entry(struct reading *reading, struct str *text, struct json *found) {
    while (text->len) {
        memset(found, 0, SLOTS * sizeof(*found));
        struct json root;
        struct error damage;
        if (json_parse_picking(str_cut_last(text, '\n'), line_wants, found, &root, &damage) < 0 ||
            json_bool(found[SIDECHAIN], false) != reading->of_subagent)
            continue;
        struct entry *entry = ARENA_NEW(&reading->arena, struct entry, 1);
        *entry = entry_of(found);
        return entry;
    }
    return NULL;
}

/* The host's summary can be followed by the latest messages, which stay where they were in the file. */
static void restore_preserved(struct reading *reading, struct str text, struct json segment) {
    uint64_t anchor_id = key_of(json_get(segment, "anchorUuid"));
    uint64_t head = key_of(json_get(segment, "headUuid"));
    uint64_t wanted = key_of(json_get(segment, "tailUuid"));
    struct entry *anchor = reading->first;
    while (anchor && anchor->uuid != anchor_id)
        anchor = anchor->next;
    struct json found[SLOTS];
    for (struct entry *entry; anchor && wanted && (entry = previous_entry(reading, &text, found));) {
        entry->next = anchor->next;
        anchor->next = entry;
        entry->live = entry->uuid == wanted;
        if (entry->live)
            wanted = entry->uuid == head ? 0 : entry->parent;
    }
}

/* Reads from the end along the chain of parents, so that nothing before the last compaction is parsed. */
static void read_chain(struct reading *reading, struct str text) {
    const struct entry *oldest_live = NULL;
    struct json found[SLOTS];
    for (struct entry *entry; (entry = previous_entry(reading, &text, found));) {
        entry->next = reading->first;
        reading->first = entry;
        bool chained = entry->uuid && oldest_live && oldest_live->parent;
        entry->live =
            chained ? entry->uuid == oldest_live->parent : entry->content.span.len || entry->is_boundary;
        if (!entry->live || (!entry->uuid && !entry->is_boundary))
            continue;
        oldest_live = entry;
        if (entry->is_boundary)
            restore_preserved(reading, text, json_get(found[COMPACTION], "preservedSegment"));
        if (entry->is_boundary || json_type(found[PARENT]) == JSON_NULL)
            return;
    }
    if (oldest_live)
        bridge_break(reading, oldest_live);
}

static bool has_content(const struct entry *entry) {
    while (entry && !entry->content.span.len)
        entry = entry->next;
    return entry;
}

static struct json *result_of(const struct reading *reading, struct json call) {
    return map_get(&reading->results, key_of(json_get(call, "id")));
}

/* Parallel calls and their results branch off the chain, but belong to a response that is on it. */
static void gather_branches(struct reading *reading) {
    struct map responses = {0};
    for (struct entry *entry = reading->first; entry; entry = entry->next) {
        if (entry->live && entry->response)
            map_put(&responses, entry->response, entry);
    }
    for (struct entry *entry = reading->first; entry; entry = entry->next) {
        entry->live |= entry->response && map_get(&responses, entry->response);
        for (struct json_cursor each = json_walk(entry->content); entry->from_user && json_next(&each);) {
            uint64_t call = key_of(json_get(each.value, "tool_use_id"));
            if (call && (entry->live || !map_get(&reading->results, call))) {
                struct json *result = ARENA_NEW(&reading->arena, struct json, 1);
                *result = each.value;
                map_put(&reading->results, call, result);
            }
        }
    }
    map_free(&responses);
}

struct writer {
    struct buf out;
    enum { NOBODY, USER, ASSISTANT } speaker;
    struct buf results; /* owed for the calls of the response that is being written */
    struct buf waiting; /* what the user said meanwhile */
    uint64_t response;
};

static void speak(struct writer *writer, bool from_user, struct str blocks) {
    if (!blocks.len || (writer->speaker == NOBODY && !from_user))
        return;
    if (writer->speaker != (from_user ? USER : ASSISTANT)) {
        buf_add_text(&writer->out, writer->speaker == NOBODY ? "" : "]}");
        json_open_object(&writer->out, NULL);
        json_put_string(&writer->out, "role", from_user ? "user" : "assistant");
        json_open_array(&writer->out, "content");
        writer->speaker = from_user ? USER : ASSISTANT;
    }
    json_put_raw(&writer->out, NULL, blocks);
}

static void end_response(struct writer *writer) {
    speak(writer, true, buf_str(&writer->results));
    speak(writer, true, buf_str(&writer->waiting));
    buf_truncate(&writer->results, 0);
    buf_truncate(&writer->waiting, 0);
}

/* Models often put a few line breaks before their thinking. The API refuses them as a block. */
static bool is_blank(struct arena *arena, struct json text) {
    enum { LONGEST_BLANK = 64 };
    return text.span.len <= LONGEST_BLANK && !str_trim(json_text(arena, text)).len;
}

static void write_block(struct writer *writer, struct reading *reading, bool from_user, struct json block) {
    struct json type = json_get(block, "type");
    if (json_type(type) != JSON_STRING || json_is(type, "tool_result") ||
        (json_is(type, "text") && is_blank(&reading->arena, json_get(block, "text"))))
        return;
    if (from_user) {
        json_put_raw(&writer->waiting, NULL, block.span);
        return;
    }
    if (json_is(type, "tool_use")) {
        struct json *result = result_of(reading, block);
        if (!result || !result->span.len || writer->speaker == NOBODY)
            return;
        json_put_raw(&writer->results, NULL, result->span);
        *result = (struct json){0}; /* a line that was written twice must not make two calls */
    }
    speak(writer, false, block.span);
}

static void write_entry(struct writer *writer, struct reading *reading, const struct entry *entry) {
    if (!entry->from_user && (!entry->response || entry->response != writer->response)) {
        end_response(writer);
        writer->response = entry->response;
    }
    if (json_type(entry->content) == JSON_STRING) {
        const char *block =
            arena_printf(&reading->arena, "{\"type\":\"text\",\"text\":%.*s}", STR_ARG(entry->content.span));
        write_block(writer, reading, entry->from_user, (struct json){str_from(block)});
    }
    for (struct json_cursor each = json_walk(entry->content); json_next(&each);)
        write_block(writer, reading, entry->from_user, each.value);
}

int history_messages(struct arena *arena, const char *path, uint64_t end_offset, struct json *messages,
                     struct error *err) {
    struct str bytes;
    if (file_map(path, &bytes, err) < 0)
        return -1;
    struct reading reading = {0};
    struct str text = str_without_bom(end_offset ? str_slice(bytes, 0, end_offset) : bytes);
    read_chain(&reading, text);
    if (!has_content(reading.first)) {
        reading = (struct reading){.arena = reading.arena, .of_subagent = true};
        read_chain(&reading, text);
    }
    gather_branches(&reading);

    struct writer writer = {0};
    json_open_array(&writer.out, NULL);
    for (const struct entry *entry = reading.first; entry; entry = entry->next) {
        if (entry->live && entry->content.span.len)
            write_entry(&writer, &reading, entry);
    }
    end_response(&writer);
    buf_add_text(&writer.out, writer.speaker == NOBODY ? "]" : "]}]");
    *messages = (struct json){buf_finish_str(&writer.out, arena)};

    buf_free(&writer.results);
    buf_free(&writer.waiting);
    map_free(&reading.results);
    arena_free(&reading.arena);
    file_unmap(bytes);
    return 0;
}
