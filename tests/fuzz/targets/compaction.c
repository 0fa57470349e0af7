/* The messages that compaction reads: an array from a host, or those of a Claude Code transcript. */
#include "fuzz/fuzz.h"

#include "context/compaction.h"
#include "history/messages.h"
#include "host/host.h"

static void require_alternating_roles(struct json messages) {
    struct json last = {0};
    for (struct json_cursor each = json_walk(require_json(messages.span)); json_next(&each);) {
        struct json role = json_get(each.value, "role");
        REQUIRE(json_is(role, "user") || json_is(role, "assistant"));
        REQUIRE(!str_equal(role.span, last.span));
        last = role;
    }
}

static void check_kept(struct arena *arena, struct json messages, const struct compaction *result) {
    struct buf sources = {0};
    for (struct json_cursor each = json_walk(messages); json_next(&each);)
        BUF_PUSH(&sources, struct json, each.value.span);
    size_t count = BUF_COUNT(&sources, struct json);
    const struct json *source = buf_finish_items(&sources, arena);
    for (size_t i = 0; i < result->message_count; i++) {
        const struct kept_message *kept = &result->messages[i];
        REQUIRE(kept->source < count);
        REQUIRE(json_is(json_get(require_json(kept->json), "role"), "user") == kept->from_user);
        REQUIRE(kept->changed || str_equal(kept->json, source[kept->source].span));
    }
    REQUIRE(result->tokens_after >= 0);
    REQUIRE(!result->within_budget || result->tokens_after <= result->budget_tokens);
}

void fuzz_compaction(struct arena *arena, struct str input) {
    struct compaction_job job = {
        .instructions = STR("keep the parser"), .folder = "/set-aside", .tools = claude_host.tools};
    struct error err;
    if (json_parse(input, &job.messages, &err) < 0 || json_type(job.messages) != JSON_ARRAY) {
        if (history_messages(arena, scratch_file(arena, "session.jsonl", input), 0, &job.messages, &err) < 0)
            return;
        require_alternating_roles(job.messages);
    }
    /* The input is small, so the budgets must be too. */
    for (int64_t share = 2; share <= 16; share *= 2) {
        job.budget_tokens = 1 + (int64_t)input.len / share;
        struct compaction result;
        if (compact(arena, &job, &result, &err) < 0)
            return;
        check_kept(arena, job.messages, &result);
    }
}
