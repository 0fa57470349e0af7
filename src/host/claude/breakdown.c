/* What /context shows, as the mod is told it. */
#include "host/claude/extensions.h"

#include "base/json_file.h"

static enum category category_of(struct json row) {
    /* Some versions give no id. */
    static const struct {
        const char *id;
        const char *name;
        enum category category;
    } known[] = {
        {"system_tools", "System tools", CATEGORY_TOOLS},
        {"mcp_tools", "MCP tools", CATEGORY_SERVERS},
        {"mcp_instructions", "MCP server instructions", CATEGORY_SERVERS},
        {"custom_agents", "Custom agents", CATEGORY_AGENTS},
        {"memory_files", "Memory files", CATEGORY_MEMORY},
        {"skills", "Skills", CATEGORY_SKILLS},
        {"messages", "Messages", CATEGORY_MESSAGES},
    };
    static const char *const unsent[CATEGORY_COUNT] = {
        [CATEGORY_DEFERRED] = "deferred", [CATEGORY_FREE] = "free", [CATEGORY_RESERVE] = "buffer"};
    int kind = json_index(json_get(row, "kind"), unsent, COUNT(unsent));
    if (kind >= 0)
        return (enum category)kind;
    for (size_t i = 0; i < COUNT(known); i++) {
        if (json_is(json_get(row, "id"), known[i].id) || json_is(json_get(row, "name"), known[i].name))
            return known[i].category;
    }
    return CATEGORY_SYSTEM;
}

int64_t claude_tokens_of(struct json row, const char *key) {
    enum { MOST = 1000000000 }; /* so that no sum overflows */
    int64_t tokens = json_integer(json_get(row, key), 0);
    return tokens > 0 && tokens < MOST ? tokens : 0;
}

bool claude_defers_tools(struct json breakdown) {
    for (struct json_cursor row = json_walk(json_get(breakdown, "categories")); json_next(&row);) {
        if (category_of(row.value) == CATEGORY_DEFERRED)
            return true;
    }
    return false;
}

static void add_servers(struct arena *arena, struct buf *items, struct json breakdown) {
    bool defers = claude_defers_tools(breakdown);
    for (struct json_cursor row = json_walk(json_get(breakdown, "mcpTools")); json_next(&row);) {
        if (!defers || json_bool(json_get(row.value, "isLoaded"), true))
            BUF_PUSH(items, struct share, CATEGORY_SERVERS,
                     json_string(arena, json_get(row.value, "serverName")),
                     claude_tokens_of(row.value, "tokens"));
    }
}

static void add_items(struct arena *arena, struct buf *items, enum category category, struct json rows,
                      const char *name_key, const char *tokens_key) {
    for (struct json_cursor row = json_walk(rows); json_next(&row);)
        BUF_PUSH(items, struct share, category, json_string(arena, json_get(row.value, name_key)),
                 claude_tokens_of(row.value, tokens_key));
}

struct breakdown claude_read_breakdown(struct arena *arena, struct json facts) {
    struct json told = json_at(facts, JSON_PATH("context", "breakdown"));
    struct buf parts = {0};
    for (struct json_cursor row = json_walk(json_get(told, "categories")); json_next(&row);)
        BUF_PUSH(&parts, struct share, category_of(row.value),
                 json_string(arena, json_get(row.value, "name")), claude_tokens_of(row.value, "tokens"));
    struct buf items = {0};
    struct json calls = json_at(told, JSON_PATH("messageBreakdown", "toolCallsByType"));
    add_items(arena, &items, CATEGORY_MEMORY, json_get(told, "memoryFiles"), "path", "tokens");
    add_servers(arena, &items, told);
    add_items(arena, &items, CATEGORY_AGENTS, json_get(told, "agents"), "agentType", "tokens");
    add_items(arena, &items, CATEGORY_SKILLS, json_at(told, JSON_PATH("skills", "skillFrontmatter")), "name",
              "tokens");
    add_items(arena, &items, CATEGORY_MESSAGES, calls, "name", "callTokens");
    add_items(arena, &items, CATEGORY_MESSAGES, calls, "name", "resultTokens");
    struct breakdown breakdown = {
        .never_compacts = !json_bool(json_get(told, "isAutoCompactEnabled"), true),
        .tokens = claude_tokens_of(told, "totalTokens"),
        .window = claude_tokens_of(told, "rawMaxTokens"),
        .parts = shares_largest_first(arena, &parts),
        .items = shares_largest_first(arena, &items),
    };
    breakdown.by_host = breakdown.parts.count && breakdown.window;
    return breakdown;
}
