#include "context/compaction.h"

#include "base/json_write.h"
#include "context/selection.h"
#include "context/tokens.h"

#include <string.h>

/* ---- The file of what is set aside ---- */

/* Nothing that compaction itself wrote goes into a file, so files never lead to other files. */
static bool goes_to_file(const struct block *block) {
    if (block->kind == BLOCK_STUB || block->kind == BLOCK_DIGEST || block->fate == FATE_WHOLE)
        return false;
    if (block->fate == FATE_EXCERPT && block->earlier_stub.len)
        return false;
    return block->kind == BLOCK_CALL || block->text.len || block->has_media;
}

static size_t count_lines(struct str text) {
    size_t lines = 0;
    for (size_t i = 0; i < text.len; i++)
        lines += text.ptr[i] == '\n';
    return lines;
}

static void add_original(struct buf *file, const struct block *block) {
    static const char *const headings[] = {
        [BLOCK_TYPED] = "User",       [BLOCK_NOTICE] = "Notice", [BLOCK_REPLY] = "Assistant",
        [BLOCK_CALL] = "Call",        [BLOCK_RESULT] = "Result", [BLOCK_THINKING] = "Thinking",
        [BLOCK_MEDIA] = "Attachment",
    };
    struct str tool = block->kind == BLOCK_RESULT && block->partner ? block->partner->tool : block->tool;
    buf_printf(file, "==== %s%s%.*s%s\n", headings[block->kind], tool.len ? " of " : "", STR_ARG(tool),
               block->failed ? ", failed" : "");
    buf_add(file, block->kind == BLOCK_RESULT && block->has_media ? block->json.span : block->text);
    if (!str_ends_with(buf_str(file), "\n"))
        buf_add_char(file, '\n');
}

static struct str set_aside(struct arena *arena, struct dialogue *dialogue) {
    struct buf file = {0};
    size_t lines = 0;
    for (size_t i = 0; i < dialogue->block_count; i++) {
        struct block *block = &dialogue->blocks[i];
        if (!goes_to_file(block))
            continue;
        size_t start = file.len;
        add_original(&file, block);
        block->lines.first = lines + 1;
        block->lines.last = lines += count_lines(str_skip(buf_str(&file), start));
    }
    return buf_finish_str(&file, arena);
}

/* ---- The messages that are left ---- */

/* The blocks of a few turns that one stub stands for. */
struct gap {
    size_t message; /* the stub goes before it, or as soon after as no call is waiting for its result */
    struct line_range lines;
};

struct writer {
    struct arena *arena;
    const char *path;
    struct compaction *result;
    size_t open_calls;
};

static enum part part_of(const struct block *block) {
    static const enum part parts[] = {
        [BLOCK_TYPED] = PART_TYPED, [BLOCK_NOTICE] = PART_OTHER, [BLOCK_REPLY] = PART_REPLIES,
        [BLOCK_CALL] = PART_TOOLS,  [BLOCK_RESULT] = PART_TOOLS, [BLOCK_THINKING] = PART_THINKING,
        [BLOCK_MEDIA] = PART_OTHER, [BLOCK_STUB] = PART_STUBS,   [BLOCK_DIGEST] = PART_STUBS,
    };
    return parts[block->kind];
}

static void count_kept(struct writer *writer, enum part part, int64_t tokens) {
    writer->result->parts[part].after += tokens;
    writer->result->tokens_after += tokens;
}

static size_t find_gaps(const struct dialogue *dialogue, size_t turns_per_stub, struct gap *gaps) {
    size_t count = 0;
    size_t period = 0;
    for (size_t i = 0; i < dialogue->block_count; i++) {
        const struct block *block = &dialogue->blocks[i];
        if (!block->lines.first)
            continue;
        bool needs_stub = block->fate == FATE_GONE && block->kind != BLOCK_THINKING;
        if (!count || (needs_stub && block->turn / turns_per_stub != period)) {
            gaps[count++] = (struct gap){block->message, block->lines};
            period = block->turn / turns_per_stub;
        }
        gaps[count - 1].lines.last = block->lines.last;
    }
    return count;
}

static void add_message(struct writer *writer, struct kept_message message) {
    writer->result->messages[writer->result->message_count++] = message;
}

static void open_message(struct buf *out, bool from_user) {
    json_open_object(out, NULL);
    json_put_string(out, "role", from_user ? "user" : "assistant");
    json_open_array(out, "content");
}

static void close_message(struct writer *writer, struct buf *out, size_t source, bool from_user) {
    json_close_array(out);
    json_close_object(out);
    add_message(writer, (struct kept_message){source, true, from_user, buf_finish_str(out, writer->arena)});
}

static void put_text_block(struct buf *out, struct str text) {
    json_open_object(out, NULL);
    json_put_string(out, "type", "text");
    json_put_text(out, "text", text);
    json_close_object(out);
}

static void write_note(struct writer *writer, size_t source, struct str text) {
    struct buf out = {0};
    open_message(&out, true);
    put_text_block(&out, text);
    close_message(writer, &out, source, true);
    count_kept(writer, PART_STUBS, tokens_in(text) + TEXT_OVERHEAD_TOKENS);
}

static void put_excerpt(struct writer *writer, struct buf *out, const struct block *block) {
    struct buf text = {0};
    buf_add(&text, block->excerpt);
    buf_add_char(&text, '\n');
    struct str stub =
        block->earlier_stub.len ? block->earlier_stub : stub_text(writer->arena, writer->path, block->lines);
    buf_add(&text, stub);
    count_kept(writer, part_of(block),
               tokens_in(block->excerpt) + tokens_in(stub) + 1 + block_overhead(block));
    if (block->kind == BLOCK_RESULT) {
        json_open_object(out, NULL);
        json_put_string(out, "type", "tool_result");
        json_put_raw(out, "tool_use_id", block->id.span);
        json_put_text(out, "content", buf_str(&text));
        if (block->failed)
            json_put_bool(out, "is_error", true);
        json_close_object(out);
    } else {
        put_text_block(out, buf_str(&text));
    }
    buf_free(&text);
}

static void write_message(struct writer *writer, const struct message *message, size_t source) {
    size_t whole = 0;
    size_t kept = 0;
    for (size_t i = 0; i < message->block_count; i++) {
        const struct block *block = &message->blocks[i];
        writer->result->parts[part_of(block)].before += block->tokens;
        if (block->fate == FATE_GONE)
            continue;
        kept++;
        whole += block->fate == FATE_WHOLE;
        count_kept(writer, part_of(block), block->fate == FATE_WHOLE ? block->tokens : 0);
        writer->open_calls += block->kind == BLOCK_CALL;
        writer->open_calls -= block->kind == BLOCK_RESULT;
    }
    if (!kept)
        return;
    if (whole == message->block_count) {
        add_message(writer, (struct kept_message){source, false, message->from_user, message->json.span});
        return;
    }
    struct buf out = {0};
    open_message(&out, message->from_user);
    for (size_t i = 0; i < message->block_count; i++) {
        const struct block *block = &message->blocks[i];
        if (block->fate == FATE_WHOLE)
            json_put_raw(&out, NULL, block->json.span);
        else if (block->fate == FATE_EXCERPT)
            put_excerpt(writer, &out, block);
    }
    close_message(writer, &out, source, message->from_user);
}

static void write_messages(struct writer *writer, const struct dialogue *dialogue,
                           struct selection selection) {
    struct gap *gaps = ARENA_NEW(writer->arena, struct gap, dialogue->turns + 1);
    size_t gap_count = find_gaps(dialogue, selection.turns_per_stub, gaps);
    size_t count = dialogue->message_count;
    writer->result->messages = ARENA_NEW(writer->arena, struct kept_message, count + gap_count + 2);
    size_t written = 0;
    for (size_t i = 0; i <= count; i++) {
        size_t source = i < count ? i : count - 1;
        /* A conversation must begin with the user, so a stub comes forward if nothing else would. */
        bool must_lead = i < count && !writer->result->message_count && !dialogue->messages[i].from_user;
        for (; written < gap_count && !writer->open_calls && (gaps[written].message <= i || must_lead);
             written++) {
            write_note(writer, source, stub_text(writer->arena, writer->path, gaps[written].lines));
            must_lead = false;
        }
        if (written == gap_count && selection.digest.len) {
            write_note(writer, source, selection.digest);
            selection.digest.len = 0;
        }
        if (i < count)
            write_message(writer, &dialogue->messages[i], i);
    }
    /* If it was the model's turn to speak, it must still be. */
    const struct compaction *result = writer->result;
    if (gap_count && dialogue->messages[count - 1].from_user &&
        !result->messages[result->message_count - 1].from_user)
        write_note(writer, count - 1, stub_text(writer->arena, writer->path, gaps[gap_count - 1].lines));
}

/* Returns false, and changes nothing, if the conversation is too long or the API would refuse it. */
static bool keep_everything(struct dialogue *dialogue, int64_t budget) {
    bool sound = dialogue->tokens <= budget;
    for (size_t i = 0; i < dialogue->block_count; i++)
        sound &= !block_is_unsound(&dialogue->blocks[i]);
    for (size_t i = 0; i < dialogue->block_count && sound; i++)
        dialogue->blocks[i].fate = FATE_WHOLE;
    return sound;
}

int compact(struct arena *arena, const struct compaction_job *job, struct compaction *result,
            struct error *err) {
    struct dialogue dialogue;
    if (dialogue_read(arena, job->messages, job->tools, &dialogue, err) < 0)
        return -1;
    *result = (struct compaction){.tokens_before = dialogue.tokens};
    struct selection selection = {
        .budget_tokens = starting_budget(job, &dialogue),
        .turns_per_stub = 1,
    };
    if (!keep_everything(&dialogue, selection.budget_tokens))
        selection = select_blocks(arena, job, &dialogue);

    struct str originals = set_aside(arena, &dialogue);
    struct writer writer = {
        .arena = arena, .path = stub_path(arena, job->folder, originals), .result = result};
    result->file = (struct set_aside){strrchr(writer.path, '/') + 1, originals};
    write_messages(&writer, &dialogue, selection);
    result->budget_tokens = selection.budget_tokens;
    result->within_budget = result->tokens_after <= selection.budget_tokens;
    return 0;
}
