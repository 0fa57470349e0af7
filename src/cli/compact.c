#include "cli/command.h"

#include "base/file.h"
#include "base/json_write.h"
#include "cli/history.h"
#include "context/compaction.h"
#include "history/format.h"
#include "history/messages.h"
#include "host/host.h"
#include "view/format.h"

#include <stdlib.h>

static int read_budget(struct call *call, int64_t *budget) {
    enum { MOST_BUDGET = 100000000 };
    const char *text = call_option(call, "--budget");
    if (!text)
        return 0;
    char *end = NULL;
    *budget = strtoll(text, &end, 10);
    if (*end || *budget < 1 || *budget > MOST_BUDGET)
        return fail(&call->err, "--budget must be a number of tokens, such as 25000, not \"%.60s\"", text);
    return 0;
}

static void warn_of_damage(struct call *call, const char *path, struct str text) {
    int64_t count = 0;
    size_t first = 0;
    for (size_t number = 1; text.len; number++) {
        struct str line = str_trim(str_cut(&text, '\n'));
        struct json root;
        struct error ignored;
        bool damaged = line.len && (json_parse(line, &root, &ignored) < 0 || json_type(root) != JSON_OBJECT);
        if (damaged && count++ == 0)
            first = number;
    }
    if (count)
        call_warn(call, arena_printf(call->arena, "skipped %s of %s, the first at line %zu",
                                     format_count(call->arena, count, "damaged line"), path, first));
}

/* `text` is the file at `path`: one JSON document that holds messages, or else a transcript. */
static int read_messages(struct call *call, const char *path, struct str text, struct json *messages) {
    struct json root = {0};
    struct error not_json;
    bool is_json = json_parse(text, &root, &not_json) == 0;
    *messages = json_type(root) == JSON_ARRAY ? root : json_get(root, "messages");
    bool is_transcript = !is_json || !messages->span.len;
    if (is_transcript && history_messages(call->arena, path, 0, messages, &call->err) < 0)
        return -1;
    struct json_cursor first = json_walk(*messages);
    if (json_type(*messages) != JSON_ARRAY || json_next(&first)) {
        if (is_transcript)
            warn_of_damage(call, path, text);
        return 0;
    }
    struct str rest = str_trim(text);
    struct str first_line = str_cut(&rest, '\n');
    const char *fault = history_saving_fault(first_line);
    if (fault)
        return fail(&call->err, "%s: %s", path, fault);
    struct error ignored;
    bool has_json_lines = json_parse(first_line, &root, &ignored) == 0;
    return fail(&call->err,
                "%s holds no conversation: give a Claude Code transcript, or JSON with \"messages\"%s", path,
                is_json || has_json_lines ? "" : arena_printf(call->arena, " (%s)", not_json.message));
}

static void put_blocks(struct buf *out, struct str message) {
    struct json content = json_get((struct json){message}, "content");
    for (struct json_cursor each = json_walk(content); json_next(&each);)
        json_put_raw(out, NULL, each.value.span);
    if (json_type(content) == JSON_STRING) {
        json_open_object(out, NULL);
        json_put_string(out, "type", "text");
        json_put_raw(out, "text", content.span);
        json_close_object(out);
    }
}

/* Neighbours of one role are joined, as the API would join them. */
static const char *messages_json(struct arena *arena, const struct compaction *result) {
    struct buf out = {0};
    json_open_array(&out, NULL);
    const struct kept_message *end = result->messages + result->message_count;
    for (const struct kept_message *message = result->messages; message < end;) {
        bool from_user = message->from_user;
        if (message + 1 == end || message[1].from_user != from_user) {
            json_put_raw(&out, NULL, message++->json);
            continue;
        }
        json_open_object(&out, NULL);
        json_put_string(&out, "role", from_user ? "user" : "assistant");
        json_open_array(&out, "content");
        for (; message < end && message->from_user == from_user; message++)
            put_blocks(&out, message->json);
        json_close_array(&out);
        json_close_object(&out);
    }
    json_close_array(&out);
    return buf_finish(&out, arena);
}

static void add_tokens(struct view *parent, const char *key, const char *label, int64_t tokens) {
    view_number(parent, key, label, (double)tokens, format_tokens(parent->arena, tokens))->numeric = true;
}

static void report(struct call *call, const struct compaction *result) {
    static const char *const parts[PART_COUNT] = {
        [PART_TYPED] = "Typed by the user",       [PART_REPLIES] = "Replies",
        [PART_TOOLS] = "Tool calls and results",  [PART_THINKING] = "Thinking",
        [PART_OTHER] = "Notices and attachments", [PART_STUBS] = "Stubs, paths and names",
    };
    struct view *table = view_table(call->report, "parts", NULL);
    for (size_t i = 0; i <= PART_COUNT; i++) {
        struct view *row = view_row(table);
        bool total = i == PART_COUNT;
        row->hidden = total ? IN_JSON : 0;
        view_text(row, "part", "Tokens", total ? "Total" : parts[i]);
        add_tokens(row, "tokens_before", "Before", total ? result->tokens_before : result->parts[i].before);
        add_tokens(row, "tokens_after", "After", total ? result->tokens_after : result->parts[i].after);
    }
    view_number(call->report, "tokens_before", NULL, (double)result->tokens_before, NULL);
    view_number(call->report, "tokens_after", NULL, (double)result->tokens_after, NULL);
    view_number(call->report, "budget_tokens", NULL, (double)result->budget_tokens, NULL);
    view_flag(call->report, "within_budget", NULL, result->within_budget, NULL);
    if (call->json)
        view_json(call->report, "messages", NULL, messages_json(call->arena, result), NULL);

    const char *budget = format_tokens(call->arena, result->budget_tokens);
    if (!result->within_budget)
        view_line(call->report, TONE_WARNING,
                  "What is always kept exceeds the budget of %s, so the host would summarise.", budget);
    else if (result->tokens_after >= result->tokens_before)
        view_line(call->report, TONE_PLAIN, "It is already within the budget of %s.", budget);
    else
        view_line(
            call->report, TONE_GOOD, "Compaction would remove %s, for a budget of %s.",
            format_percent(call->arena, 1 - (double)result->tokens_after / (double)result->tokens_before),
            budget);
    view_line(call->report, TONE_DIM, "Nothing was written. --json shows the messages.");
}

static int run(struct call *call) {
    const char *path = call->words[0];
    struct compaction_job job = {
        .instructions = str_from(call_option(call, "--instructions")),
        .tools = claude_host.tools,
        .folder = or_else(claude_host.originals_folder(call->arena, &call->core->paths,
                                                       &(struct event){.transcript = path}),
                          "set-aside"),
    };
    struct str text;
    if (read_budget(call, &job.budget_tokens) < 0 || file_map(path, &text, &call->err) < 0)
        return COMMAND_FAILED;
    struct compaction result;
    int status = read_messages(call, path, str_without_bom(text), &job.messages);
    if (status == 0 && compact(call->arena, &job, &result, &call->err) < 0)
        status = fail_within(&call->err, "%s", path);
    if (status == 0)
        report(call, &result);
    file_unmap(text);
    return status;
}

static const struct command_option options[] = {
    {"--instructions", "TEXT", "What to favour, as after /compact"},
    {"--budget", "TOKENS", "How much to leave (default: 35%, from 8000 to 25000)"},
    {0},
};

const struct command command_compact = {
    "compact",
    "FILE",
    "Show what compaction would keep of a transcript, or of JSON with messages",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .options = options,
};
