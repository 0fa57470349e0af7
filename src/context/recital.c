#include "context/recital.h"

#include "base/file.h"
#include "base/json_write.h"
#include "context/dialogue.h"

#include <inttypes.h>
#include <stdlib.h>

#define OPENING "[farebox] The conversation so far, word for word, less what was set aside. Record "
#define FILE_NAME "kept-%016" PRIx64 ".json"

static void add_block(struct buf *out, const struct block *block, bool from_user) {
    if (block->kind == BLOCK_THINKING || block->kind == BLOCK_MEDIA)
        return;
    if (block->kind == BLOCK_CALL)
        buf_printf(out, "\n\n[you called %.*s]\n", STR_ARG(block->tool));
    else if (block->kind == BLOCK_RESULT)
        buf_add_text(out, block->failed ? "\n\n[it failed]\n" : "\n\n[its result]\n");
    else if (block->kind == BLOCK_STUB || block->kind == BLOCK_DIGEST)
        buf_add_text(out, "\n\n");
    else
        buf_add_text(out, from_user ? "\n\n[user]\n" : "\n\n[you]\n");
    buf_add(out, block->text);
    buf_add_text(out, block->earlier_stub.len ? "\n" : "");
    buf_add(out, block->earlier_stub);
}

int recital_write(struct arena *arena, const struct compaction_job *job, const struct compaction *result,
                  struct recital *recital, struct error *err) {
    struct buf out = {0};
    json_open_array(&out, NULL);
    for (size_t i = 0; i < result->message_count; i++)
        json_put_raw(&out, NULL, result->messages[i].json);
    json_close_array(&out);
    struct json kept = {buf_finish_str(&out, arena)};
    struct dialogue dialogue;
    if (dialogue_read(arena, kept, job->tools, &dialogue, err) < 0)
        return -1;
    uint64_t hash = str_hash(kept.span);
    buf_printf(&out, OPENING "%016" PRIx64 ".", hash);
    for (size_t i = 0; i < dialogue.block_count; i++)
        add_block(&out, &dialogue.blocks[i], dialogue.messages[dialogue.blocks[i].message].from_user);
    *recital =
        (struct recital){buf_finish_str(&out, arena), {arena_printf(arena, FILE_NAME, hash), kept.span}};
    return 0;
}

/* A host wraps a summary in a few words of its own. Absent unless the message is a recital on record. */
static struct json messages_told_by(struct arena *arena, const char *folder, struct json message) {
    enum { WRAPPER_BYTES = 1024, HASH_DIGITS = 16 };
    struct str start = str_slice(message.span, 0, WRAPPER_BYTES);
    struct str digits =
        str_slice(str_skip(start, str_find(start, STR(OPENING)) + STR(OPENING).len), 0, HASH_DIGITS);
    if (digits.len < HASH_DIGITS || str_contains(start, "\"tool_result\""))
        return (struct json){0};
    uint64_t hash = strtoull(arena_copy(arena, digits), NULL, 16);
    struct buf text = {0};
    struct json told;
    struct error gone;
    file_read(arena_printf(arena, "%s/" FILE_NAME, folder, hash), EVENT_LIMIT, &text, &gone);
    return json_parse(buf_finish_str(&text, arena), &told, &gone) == 0 ? told : (struct json){0};
}

struct json recital_unfold(struct arena *arena, const char *folder, struct json messages) {
    struct buf out = {0};
    json_open_array(&out, NULL);
    for (struct json_cursor message = json_walk(messages); json_next(&message);) {
        struct json told = messages_told_by(arena, folder, message.value);
        if (!told.span.len)
            json_put_raw(&out, NULL, message.value.span);
        for (struct json_cursor each = json_walk(told); json_next(&each);)
            json_put_raw(&out, NULL, each.value.span);
    }
    json_close_array(&out);
    return (struct json){buf_finish_str(&out, arena)};
}
