/* Where extensions show, in events and in transcripts. Whatever may be a use counts as one. */
#include "host/claude/extensions.h"

#include "base/clock.h"
#include "base/json_file.h"
#include "context/tokens.h"

#include <ctype.h>
#include <string.h>

struct str claude_wire_name(struct arena *arena, struct str server) {
    bool is_connector = str_starts_with(server, CONNECTOR_TITLE);
    struct buf name = {0};
    while (server.len) {
        struct str character = str_head(server, 1);
        server = str_skip(server, character.len);
        if (isalnum((unsigned char)character.ptr[0]) || character.ptr[0] == '-')
            buf_add(&name, character);
        else if (!is_connector || !str_ends_with(buf_str(&name), "_"))
            buf_add_text(&name, character.len == 4 && !is_connector ? "__" : "_");
    }
    if (is_connector && str_ends_with(buf_str(&name), "_"))
        buf_truncate(&name, name.len - 1);
    return buf_finish_str(&name, arena);
}

bool claude_is_connector_id(struct str server) {
    static const char shape[] = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
    for (size_t i = 0; i < server.len && i < strlen(shape); i++) {
        if (shape[i] == '-' ? server.ptr[i] != '-' : !isxdigit((unsigned char)server.ptr[i]))
            return false;
    }
    return server.len == strlen(shape);
}

/* Returns NULL unless `name` is "mcp__SERVER__TOOL", and more than a way to sign in. */
static struct sighting *note_tool(struct sightings *s, struct str name, bool used) {
    if (!str_starts_with(name, "mcp__"))
        return NULL;
    name = str_skip(name, strlen("mcp__"));
    size_t end = 1 + str_find(str_skip(name, 1), STR("__"));
    struct str server = str_slice(name, 0, end);
    struct str tool = str_skip(name, end + 2);
    if (!used && (str_is(tool, "authenticate") || str_is(tool, "complete_authentication")))
        return NULL;
    struct sighting *sighting = sightings_note(s, PIECE_TOOLS, server, used);
    if (str_starts_with(server, CONNECTOR_PREFIX) || claude_is_connector_id(server))
        sighting_mark(s->arena, sighting, tool);
    return sighting;
}

static void note_use(struct sightings *s, enum piece piece, struct str name) {
    if (name.len)
        sightings_note(s, piece, name, true);
}

static struct str leading_name(struct str text) {
    size_t len = 0;
    while (len < text.len && (unsigned char)text.ptr[len] > ' ' && !strchr("/<\"'\\", text.ptr[len]))
        len++;
    return str_slice(text, 0, len);
}

static void note_command(struct sightings *s, struct str command) {
    command = str_skip(command, str_starts_with(command, "/"));
    struct str name = leading_name(command);
    bool is_path = str_starts_with(str_skip(command, name.len), "/");
    if (!is_path && !note_tool(s, name, true))
        note_use(s, PIECE_SKILL, name);
}

static void note_prompt(struct sightings *s, struct str text) {
    enum { OPENING_BYTES = 1024 };
    text = str_slice(str_trim(text), 0, OPENING_BYTES);
    struct str tag = STR("<command-name>");
    note_command(s, str_starts_with(text, "/") ? text : str_skip(text, str_find(text, tag) + tag.len));
}

static void note_call(struct sightings *s, struct arena *scratch, struct str tool, struct json input) {
    note_tool(s, tool, true);
    if (str_is(tool, "Skill") || str_is(tool, "SlashCommand")) {
        note_command(s, json_text(scratch, json_get(input, "skill")));
        note_command(s, json_text(scratch, json_get(input, "command")));
    } else if (str_is(tool, "Agent") || str_is(tool, "Task")) {
        note_use(s, PIECE_AGENT, json_text(scratch, json_get(input, "subagent_type")));
    } else if (str_contains(tool, "McpResource")) {
        note_use(s, PIECE_TOOLS, claude_wire_name(scratch, json_text(scratch, json_get(input, "server"))));
    } else if (str_is(tool, "Read") || str_is(tool, "Bash")) {
        /* A skill's files can be read, and its scripts run, without it being called. */
        struct str folder = STR(".claude/skills/");
        note_use(s, PIECE_SKILL,
                 leading_name(str_skip(input.span, str_find(input.span, folder) + folder.len)));
    }
}

static void note_breakdown(struct sightings *s, struct json told) {
    bool defers = claude_defers_tools(told);
    for (struct json_cursor row = json_walk(json_get(told, "mcpTools")); json_next(&row);) {
        struct str name = json_text(s->arena, json_get(row.value, "name"));
        struct sighting *server = note_tool(s, name, false);
        bool is_loaded = !defers || json_bool(json_get(row.value, "isLoaded"), true);
        if (server)
            server->tokens += is_loaded ? claude_tokens_of(row.value, "tokens") : tokens_in(name);
    }
    for (struct json_cursor row = json_walk(json_get(told, "agents")); json_next(&row);)
        sightings_note(s, PIECE_AGENT, json_text(s->arena, json_get(row.value, "agentType")), false)->tokens =
            claude_tokens_of(row.value, "tokens");
    for (struct json_cursor row = json_walk(json_at(told, JSON_PATH("skills", "skillFrontmatter")));
         json_next(&row);) {
        struct str name = json_text(s->arena, json_get(row.value, "name"));
        struct str plugin = json_text(s->arena, json_get(row.value, "pluginName"));
        bool is_synced = json_is(json_get(row.value, "source"), "syncedSkills") &&
                         !str_starts_with(name, ACCOUNT_SKILL_PREFIX);
        if (plugin.len && !str_contains(name, ":"))
            name = str_from(arena_printf(s->arena, "%.*s:%.*s", STR_ARG(plugin), STR_ARG(name)));
        sightings_note(s, is_synced ? PIECE_ACCOUNT_SKILL : PIECE_SKILL, name, false)->tokens =
            claude_tokens_of(row.value, "tokens");
    }
}

void claude_sight_event(struct sightings *sightings, const struct event *event) {
    if (event->kind == EVENT_TOOL)
        note_call(sightings, sightings->arena, str_from(event->call.name), event->call.input);
    else if (event->kind == EVENT_SPAWN)
        note_use(sightings, PIECE_AGENT, str_from(event->spawn.type));
    else if (event->kind == EVENT_PROMPT)
        note_prompt(sightings, event->text);
    else if (event->kind == EVENT_REPLY)
        note_breakdown(sightings, json_at(event->facts, JSON_PATH("context", "breakdown")));
}

static void note_listing(struct sightings *s, enum piece piece, struct str listing) {
    struct sighting *entry = NULL;
    while (listing.len) {
        struct str line = str_cut(&listing, '\n');
        struct str name;
        struct str alias;
        if (claude_listing_entry(line, &name, &alias)) {
            entry = sightings_note(s, piece, name, false);
            entry->tokens = 0;
            sighting_mark(s->arena, entry, alias);
        }
        if (entry)
            entry->tokens += tokens_in(line);
    }
}

static void note_attachment(struct sightings *s, struct arena *scratch, struct json attachment) {
    struct json type = json_get(attachment, "type");
    if (json_is(type, "skill_listing")) {
        note_listing(s, PIECE_SKILL, json_text(scratch, json_get(attachment, "content")));
    } else if (json_is(type, "agent_listing_delta")) {
        for (struct json_cursor line = json_walk(json_get(attachment, "addedLines")); json_next(&line);)
            note_listing(s, PIECE_AGENT, json_text(scratch, line.value));
    } else if (json_is(type, "deferred_tools_delta")) {
        for (struct json_cursor name = json_walk(json_get(attachment, "addedNames")); json_next(&name);) {
            struct sighting *server = note_tool(s, json_text(scratch, name.value), false);
            if (server)
                server->tokens += tokens_in(json_text(scratch, name.value));
        }
    } else if (json_is(type, "mcp_instructions_delta")) {
        struct json_cursor name = json_walk(json_get(attachment, "addedNames"));
        struct json_cursor block = json_walk(json_get(attachment, "addedBlocks"));
        while (json_next(&name) && json_next(&block))
            sightings_note(s, PIECE_INSTRUCTIONS, claude_wire_name(scratch, json_text(scratch, name.value)),
                           false)
                ->tokens = tokens_in(json_text(scratch, block.value));
    }
}

static void note_content(struct sightings *s, struct arena *scratch, struct json content, bool by_user) {
    if (by_user)
        note_prompt(s, json_text(scratch, content));
    for (struct json_cursor block = json_walk(content); json_next(&block);) {
        static const char *const keys[] = {"type", "name", "input", "text"};
        struct json found[COUNT(keys)];
        json_get_all(block.value, keys, found, COUNT(keys));
        if (json_is(found[0], "tool_use"))
            note_call(s, scratch, json_text(scratch, found[1]), found[2]);
        else if (by_user)
            note_prompt(s, json_text(scratch, found[3]));
    }
}

// clang-format off
enum {
    TYPE, TIME, SESSION, CWD, SIDECHAIN, SKILL, ATTACHMENT, SERVER, MESSAGE, ID, MODEL, USAGE, CONTENT, RESULT_OF,
    DATA, SLOTS
};
// clang-format on

static const struct json_want block_wants[] = {WANT("tool_use_id", RESULT_OF), {0}};
static const struct json_want message_wants[] = {WANT("id", ID),
                                                 WANT("model", MODEL),
                                                 WANT("usage", USAGE),
                                                 WANT_WITH("content", CONTENT, block_wants),
                                                 {0}};
static const struct json_want attachment_wants[] = {WANT("server", SERVER), {0}};
static const struct json_want line_wants[] = {
    WANT("type", TYPE),
    WANT("timestamp", TIME),
    WANT("sessionId", SESSION),
    WANT("cwd", CWD),
    WANT("isSidechain", SIDECHAIN),
    WANT("attributionSkill", SKILL),
    WANT("data", DATA),
    WANT_WITH("attachment", ATTACHMENT, attachment_wants),
    WANT_WITH("message", MESSAGE, message_wants),
    {0},
};

struct line_context claude_sight_line(struct sightings *sightings, struct arena *scratch, struct str line) {
    struct json found[SLOTS] = {0};
    struct json root;
    struct error damage;
    if (json_parse_picking(line, line_wants, found, &root, &damage) < 0)
        return (struct line_context){0};
    int64_t at = clock_parse(json_text(scratch, found[TIME]));
    sightings->at = at ? at : sightings->at;
    struct line_context context = {json_text(scratch, found[SESSION]), json_text(scratch, found[CWD]),
                                   .in_agent = json_bool(found[SIDECHAIN], false)};
    note_use(sightings, PIECE_SKILL, json_text(scratch, found[SKILL]));
    if (found[SERVER].span.len) /* a resource that the user named */
        note_use(sightings, PIECE_TOOLS, claude_wire_name(scratch, json_text(scratch, found[SERVER])));
    if (!context.in_agent)
        note_attachment(sightings, scratch, found[ATTACHMENT]);
    /* Some versions wrap a subagent's lines in the conversation's. */
    note_content(sightings, scratch, json_at(found[DATA], JSON_PATH("message", "message", "content")), false);
    if (!found[RESULT_OF].span.len)
        note_content(sightings, scratch, found[CONTENT], json_is(found[TYPE], "user"));
    if (found[USAGE].span.len) {
        context.response = str_hash(found[ID].span.len ? found[ID].span : line);
        context.model = json_string(scratch, found[MODEL]);
        context.usage = usage_from_json(found[USAGE]);
    }
    return context;
}
