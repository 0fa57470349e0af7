#include "context/dialogue.h"

#include "base/map.h"
#include "context/tokens.h"
#include "host/host.h"

enum { TYPE, TEXT, THINKING, ID, NAME, INPUT, RESULT_OF, CONTENT, IS_ERROR, FIELDS };
static const char *const fields[FIELDS] = {"type",  "text",        "thinking", "id",      "name",
                                           "input", "tool_use_id", "content",  "is_error"};

static void add_fields(struct buf *out, struct json container) {
    for (struct json_cursor each = json_walk(container); json_next(&each);) {
        json_add_text(out, each.key);
        buf_add_text(out, each.in_object ? ": " : "");
        enum json_type type = json_type(each.value);
        if (type == JSON_OBJECT || type == JSON_ARRAY)
            add_fields(out, each.value);
        else if (type == JSON_STRING)
            json_add_text(out, each.value);
        else
            buf_add(out, each.value.span);
        buf_add_char(out, '\n');
    }
}

static bool is_pictured(struct json type) {
    return json_is(type, "image") || json_is(type, "document");
}

static void read_result(struct arena *arena, struct json content, struct block *block) {
    if (json_type(content) != JSON_ARRAY) {
        block->text = json_text(arena, content);
        return;
    }
    struct buf text = {0};
    for (struct json_cursor each = json_walk(content); json_next(&each);) {
        struct json part[TEXT + 1];
        json_get_all(each.value, fields, part, COUNT(part));
        buf_add_text(&text, text.len ? "\n" : "");
        bool pictured = is_pictured(part[TYPE]);
        block->has_media |= !json_is(part[TYPE], "text");
        block->tokens += pictured ? MEDIA_TOKENS : 0;
        if (json_is(part[TYPE], "text"))
            json_add_text(&text, part[TEXT]);
        else
            buf_add(&text, pictured ? part[TYPE].span : each.value.span);
    }
    block->text = buf_finish_str(&text, arena);
}

struct str relayed_from_user(struct str text) {
    struct str reminders = str_skip(text, str_find(text, STR("<system-reminder>")));
    return str_contains(reminders, "The user sent ") ? reminders : (struct str){0};
}

static enum block_kind kind_of_user_text(struct arena *arena, struct block *block) {
    struct digest digest;
    if (stub_named_path(block->text).len)
        return BLOCK_STUB;
    if (digest_read(block->text, &digest))
        return BLOCK_DIGEST;
    block->earlier_stub = stub_take(&block->text);
    struct str text = str_trim(block->text);
    bool typed_as_it_is =
        str_starts_with(text, "!") || str_starts_with(text, "<bash-input>") || relayed_from_user(text).len;
    block->words = typed_as_it_is ? text : claude_host.read_prompt(arena, text).words;
    /* A teammate's first message is its brief. */
    bool from_host = (block->message && str_starts_with(text, "<teammate-message")) ||
                     str_starts_with(text, "Base directory for this skill:");
    return block->words.len && !from_host ? BLOCK_TYPED : BLOCK_NOTICE;
}

static void read_text(struct arena *arena, struct json text, bool from_user, struct block *block) {
    block->text = json_text(arena, text);
    block->kind = from_user ? kind_of_user_text(arena, block) : BLOCK_REPLY;
}

static int read_block(struct arena *arena, bool from_user, struct block *block, struct error *err) {
    struct json field[FIELDS];
    json_get_all(block->json, fields, field, FIELDS);
    if (json_type(field[TYPE]) != JSON_STRING)
        return fail(err, "a block has no \"type\"");
    if (json_is(field[TYPE], "text")) {
        if (json_type(field[TEXT]) != JSON_STRING)
            return fail(err, "a text block has no \"text\"");
        read_text(arena, field[TEXT], from_user, block);
    } else if (json_is(field[TYPE], "tool_use")) {
        if (from_user || json_type(field[ID]) != JSON_STRING)
            return fail(err, "a tool_use needs an \"id\", and the assistant's role");
        struct buf text = {0};
        add_fields(&text, field[INPUT]);
        block->kind = BLOCK_CALL;
        block->text = buf_finish_str(&text, arena);
        block->id = field[ID];
        block->tool = json_text(arena, field[NAME]);
        block->input = field[INPUT];
    } else if (json_is(field[TYPE], "tool_result")) {
        if (!from_user || json_type(field[RESULT_OF]) != JSON_STRING)
            return fail(err, "a tool_result needs a \"tool_use_id\", and the user's role");
        block->kind = BLOCK_RESULT;
        block->id = field[RESULT_OF];
        block->failed = json_bool(field[IS_ERROR], false);
        read_result(arena, field[CONTENT], block);
    } else if (json_is(field[TYPE], "thinking") || json_is(field[TYPE], "redacted_thinking")) {
        block->kind = BLOCK_THINKING;
        block->text = json_text(arena, field[THINKING]);
        block->tokens = block->text.len ? 0 : HIDDEN_THINKING_TOKENS;
    } else {
        block->kind = BLOCK_MEDIA;
        block->has_media = true;
        block->text = block->json.span;
        block->tokens = is_pictured(field[TYPE]) ? MEDIA_TOKENS : tokens_in(block->text);
    }
    return 0;
}

int64_t block_overhead(const struct block *block) {
    return block->kind == BLOCK_CALL || block->kind == BLOCK_RESULT ? TOOL_OVERHEAD_TOKENS
                                                                    : TEXT_OVERHEAD_TOKENS;
}

static void push_block(struct buf *blocks, struct block *block) {
    if (block->kind == BLOCK_RESULT || block->kind == BLOCK_REPLY)
        block->earlier_stub = stub_take(&block->text);
    if (block->kind != BLOCK_MEDIA)
        block->tokens += tokens_in(block->text) + block_overhead(block);
    if (block->earlier_stub.len)
        block->tokens += tokens_in(block->earlier_stub) + 1;
    buf_add(blocks, (struct str){(const char *)block, sizeof(*block)});
}

static int read_message(struct arena *arena, struct message *message, size_t index, struct buf *blocks,
                        struct error *err) {
    struct json found[2];
    json_get_all(message->json, (const char *const[]){"role", "content"}, found, COUNT(found));
    struct json content = found[1];
    message->from_user = json_is(found[0], "user");
    if (!message->from_user && !json_is(found[0], "assistant"))
        return fail(err, "\"role\" must be \"user\" or \"assistant\"");
    if (json_type(content) == JSON_STRING) {
        struct block block = {.json = content, .message = index};
        read_text(arena, content, message->from_user, &block);
        push_block(blocks, &block);
        message->block_count = 1;
    } else if (json_type(content) != JSON_ARRAY) {
        return fail(err, "\"content\" must be a string or a list of blocks");
    }
    for (struct json_cursor each = json_walk(content); json_next(&each); message->block_count++) {
        struct block block = {.json = each.value, .message = index};
        if (read_block(arena, message->from_user, &block, err) < 0)
            return -1;
        push_block(blocks, &block);
    }
    return 0;
}

/* A result answers the first open call with its id. A new prompt closes every call. */
static void pair_calls(struct dialogue *dialogue) {
    struct map calls = {0};
    const struct block *prompt = dialogue->blocks;
    for (size_t i = 0; i < dialogue->block_count; i++) {
        struct block *block = &dialogue->blocks[i];
        if (block->kind == BLOCK_TYPED && i && block[-1].kind != BLOCK_RESULT)
            prompt = block;
        uint64_t id = str_mix(0, block->id.span);
        struct block *call = map_get(&calls, id);
        bool is_open = call && call >= prompt && !call->partner;
        if (block->kind == BLOCK_CALL && !is_open) {
            map_put(&calls, id, block);
        } else if (block->kind == BLOCK_RESULT && is_open) {
            call->partner = block;
            block->partner = call;
        }
    }
    map_free(&calls);
}

static void link_blocks(struct dialogue *dialogue) {
    struct block *block = dialogue->blocks;
    bool answered = true;
    for (size_t i = 0; i < dialogue->message_count; i++) {
        struct message *message = &dialogue->messages[i];
        message->blocks = block;
        answered |= !message->from_user;
        for (size_t k = 0; k < message->block_count; k++, block++) {
            if (block->kind == BLOCK_TYPED && answered) {
                dialogue->turns++;
                answered = false;
            }
            answered |= block->kind == BLOCK_STUB;
            block->turn = dialogue->turns;
            dialogue->tokens += block->tokens;
            dialogue->thinking_tokens += block->kind == BLOCK_THINKING ? block->tokens : 0;
        }
    }
    pair_calls(dialogue);
}

int dialogue_read(struct arena *arena, struct json messages, const struct tool_form *tools,
                  struct dialogue *dialogue, struct error *err) {
    if (json_type(messages) != JSON_ARRAY)
        return fail(err, "\"messages\" must be a list");
    struct buf list = {0};
    struct buf blocks = {0};
    int status = 0;
    for (struct json_cursor each = json_walk(messages); status == 0 && json_next(&each);) {
        size_t index = BUF_COUNT(&list, struct message);
        BUF_PUSH(&list, struct message, .json = each.value);
        if (read_message(arena, &BUF_ITEMS(&list, struct message)[index], index, &blocks, err) < 0)
            status = fail_within(err, "message %zu", index + 1);
    }
    *dialogue = (struct dialogue){.message_count = BUF_COUNT(&list, struct message),
                                  .block_count = BUF_COUNT(&blocks, struct block)};
    dialogue->messages = (void *)buf_finish(&list, arena);
    dialogue->blocks = (void *)buf_finish(&blocks, arena);
    for (struct block *block = dialogue->blocks; block < dialogue->blocks + dialogue->block_count; block++)
        block->form = tool_form_of(tools, block->tool, block->input);
    if (status == 0)
        link_blocks(dialogue);
    return status;
}

bool block_is_unsound(const struct block *block) {
    if (block->kind == BLOCK_CALL || block->kind == BLOCK_RESULT)
        return !block->partner;
    return block->kind != BLOCK_THINKING && !str_trim(block->text).len && !block->earlier_stub.len;
}
