#include "history/record.h"

#include "base/clock.h"

#include <string.h>

enum { TYPE, SUBTYPE, MESSAGE, TIME, SESSION, AGENT, SIDECHAIN, CWD, EFFORT, IS_ERROR, ERROR, ASKED, KEYS };

static const char *const keys[KEYS] = {
    [TYPE] = "type",
    [SUBTYPE] = "subtype",
    [MESSAGE] = "message",
    [TIME] = "timestamp",
    [SESSION] = "sessionId",
    [AGENT] = "agentId",
    [SIDECHAIN] = "isSidechain",
    [CWD] = "cwd",
    [EFFORT] = "effort",
    [IS_ERROR] = "isApiErrorMessage",
    [ERROR] = "error",
    [ASKED] = "requestedModel",
};

static void read_message(struct arena *arena, const struct json *line, struct record *record) {
    static const char *const message_keys[] = {"id", "model", "usage", "content"};
    struct json message[COUNT(message_keys)];
    json_get_all(line[MESSAGE], message_keys, message, COUNT(message));
    if (json_bool(line[IS_ERROR], false)) {
        record->kind = RECORD_REFUSAL;
        record->model = json_string(arena, line[ASKED]);
        record->error = json_string(arena, line[ERROR]);
    } else if (!json_is(message[1], "<synthetic>")) {
        record->kind = RECORD_RESPONSE;
        record->response_id = json_string(arena, message[0]);
        record->model = json_string(arena, message[1]);
        record->usage = usage_from_json(message[2]);
    }
    record->content = message[3];
}

static void read_command(struct arena *arena, struct json message, struct record *record) {
    enum { LONGEST_COMMAND = 1024 };
    struct json content = json_get(message, "content");
    struct str text = content.span.len < LONGEST_COMMAND ? json_text(arena, content) : (struct str){0};
    if (!str_starts_with(text, "<command-") || !str_contains(text, "<command-name>/model<"))
        return;
    struct str arguments = str_skip(text, str_find(text, STR("<command-args>")) + strlen("<command-args>"));
    record->kind = RECORD_MODEL_CHANGE;
    record->model = arena_copy(arena, str_trim(str_cut(&arguments, '<')));
}

static void read_line(struct arena *arena, struct json line, struct record *record) {
    struct json found[KEYS];
    json_get_all(line, keys, found, KEYS);
    *record = (struct record){0};
    if (json_is(found[TYPE], "assistant"))
        read_message(arena, found, record);
    else if (json_is(found[TYPE], "user"))
        read_command(arena, found[MESSAGE], record);
    else if (json_is(found[SUBTYPE], "compact_boundary"))
        record->kind = RECORD_COMPACTION;
    if (record->kind == RECORD_OTHER)
        return;
    record->at = clock_parse(json_text(arena, found[TIME]));
    record->session = json_string(arena, found[SESSION]);
    record->agent = json_string(arena, found[AGENT]);
    record->in_subagent = json_bool(found[SIDECHAIN], false);
    record->folder = json_string(arena, found[CWD]);
    record->effort = json_string(arena, found[EFFORT]);
}

static struct str visible_text(struct arena *arena, const struct record *record) {
    struct buf text = {0};
    json_add_text(&text, record->content);
    for (struct json_cursor block = json_walk(record->content); json_next(&block);) {
        if (json_is(json_get(block.value, "type"), "text")) {
            buf_add_text(&text, text.len ? "\n" : "");
            json_add_text(&text, json_get(block.value, "text"));
        }
    }
    size_t len = text.len;
    return str_trim((struct str){buf_finish(&text, arena), len});
}

static const char *subagent_folder(struct arena *arena, const char *transcript) {
    struct str path = str_from(transcript);
    if (str_ends_with(path, ".jsonl"))
        path.len -= strlen(".jsonl");
    return arena_printf(arena, "%.*s/subagents", STR_ARG(path));
}

const struct transcript_format claude_transcripts = {read_line, visible_text, subagent_folder};
