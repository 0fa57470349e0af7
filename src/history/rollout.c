#include "history/rollout.h"

#include "base/clock.h"
#include "base/file.h"

/* A line's type and ids come before any text of the user's. */
enum { REACH_BYTES = 16 * MIB, HEAD_BYTES = 400 };

static struct json payload_copy(struct arena *arena, struct json line) {
    struct str payload = json_get(line, "payload").span;
    return payload.len ? (struct json){{arena_copy(arena, payload), payload.len}} : (struct json){0};
}

static struct json parsed(struct str text) {
    struct json line;
    struct error unfinished;
    return json_parse(str_without_bom(text), &line, &unfinished) == 0 ? line : (struct json){0};
}

struct rollout_tail rollout_open(const char *path) {
    struct str bytes = {0};
    struct error absent;
    file_map(or_else(path, ""), &bytes, &absent);
    return (struct rollout_tail){bytes,
                                 str_skip(bytes, bytes.len > REACH_BYTES ? bytes.len - REACH_BYTES : 0)};
}

void rollout_close(struct rollout_tail *tail) {
    file_unmap(tail->bytes);
}

struct json rollout_meta(struct arena *arena, const char *path) {
    struct rollout_tail tail = rollout_open(path);
    struct str lines = tail.bytes;
    struct json meta = payload_copy(arena, parsed(str_cut(&lines, '\n')));
    rollout_close(&tail);
    return meta;
}

struct json rollout_previous(struct rollout_tail *tail, const char *mark) {
    struct json line = {0};
    while (tail->rest.len && !line.span.len) {
        struct str text = str_cut_last(&tail->rest, '\n');
        if (str_contains(str_slice(text, 0, HEAD_BYTES), mark))
            line = parsed(text);
    }
    return line;
}

struct json rollout_last(struct arena *arena, const char *path, const char *mark) {
    struct rollout_tail tail = rollout_open(path);
    struct json payload = payload_copy(arena, rollout_previous(&tail, mark));
    rollout_close(&tail);
    return payload;
}

struct str rollout_last_reply(struct arena *arena, const char *path) {
    struct json item = json_get(rollout_last(arena, path, ROLLOUT_TYPE("AgentMessage")), "item");
    struct buf text = {0};
    for (struct json_cursor part = json_walk(json_get(item, "content")); json_next(&part);)
        json_add_text(&text, json_get(part.value, "text"));
    return buf_finish_str(&text, arena);
}

struct recollection rollout_recall(struct arena *arena, const char *path) {
    struct recollection past = {.last_reply = rollout_last_reply(arena, path)};
    struct rollout_tail tail = rollout_open(path);
    struct json line = rollout_previous(&tail, ROLLOUT_TYPE("token_usage_record"));
    if (line.span.len) {
        struct json payload = json_get(line, "payload");
        struct json counts = json_get(payload, "usage");
        past.model = json_string(arena, json_get(payload, "model"));
        past.model_at = past.answered_at = clock_parse(json_text(arena, json_get(line, "timestamp")));
        past.prompt_tokens = usage_count(json_get(counts, "input_tokens"));
        /* Unlike Anthropic's, these writes do not show how long the cache lasts. */
        struct usage usage = {.input = past.prompt_tokens,
                              .output = usage_count(json_get(counts, "output_tokens"))};
        cache_note_response(&past.cache, past.model, &usage, past.answered_at);
        tail.rest = str_skip(tail.bytes, (size_t)(line.span.ptr - tail.bytes.ptr));
        line = rollout_previous(&tail, ROLLOUT_TYPE("compacted"));
    }
    if (line.span.len) {
        past.cache = (struct cache){0};
        cache_note_compaction(&past.cache, clock_parse(json_text(arena, json_get(line, "timestamp"))));
    }
    rollout_close(&tail);
    return past;
}
