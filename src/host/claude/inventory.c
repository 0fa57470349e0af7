/* Which extension each piece belongs to, by Claude Code's settings. What they do not own to is left out. */
#include "host/claude/extensions.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/map.h"
#include "host/claude/scopes.h"

#include <stdlib.h>
#include <string.h>

static const char *const scope_names[SCOPES] = {"local", "project", "user"};

struct inventory {
    struct arena *arena;
    const struct traces *traces;
    const char *claude;
    struct claude_scopes settings;
    struct json servers[SCOPES];
    struct json servers_off[2];
    struct json connector_names;
    struct json skill_uses;
    struct json plugin_uses;
    struct buf plugins; /* of struct plugin */
    struct buf *extensions;
    struct map places; /* in `extensions`, by kind and name */
    struct map uses;   /* of struct uses, by any name that a skill was called by */
};

struct plugin {
    const char *id; /* NAME@MARKETPLACE */
    const char *skill_prefix;
    const char *server_prefix;
};

struct uses {
    int64_t here_at;
    int64_t elsewhere_at;
};

static void read_settings(struct inventory *v, const struct extension_site *site) {
    struct arena *arena = v->arena;
    v->settings = claude_read_scopes(arena, v->claude, site->folder);
    static const char *const keys[] = {"projects", "mcpServers", "skillUsage", "pluginUsage",
                                       "claudeAiMcpEverConnected"};
    struct json state[COUNT(keys)];
    json_get_all(
        claude_read_json(arena, or_else(getenv("CLAUDE_CONFIG_DIR"), site->paths->home), ".claude.json"),
        keys, state, COUNT(keys));
    struct json project = json_get(state[0], site->repository);
    v->servers[LOCAL] = json_get(project, "mcpServers");
    v->servers[PROJECT] = json_get(claude_read_json(arena, site->folder, ".mcp.json"), "mcpServers");
    v->servers[USER] = state[1];
    v->servers_off[0] = json_get(project, "disabledMcpServers");
    v->servers_off[1] = claude_setting(&v->settings, JSON_PATH("disabledMcpjsonServers"));
    v->skill_uses = state[2];
    v->plugin_uses = state[3];
    v->connector_names = state[4];
    for (size_t scope = 0; scope < SCOPES; scope++) {
        for (struct json_cursor on = json_walk(json_get(v->settings.each[scope], "enabledPlugins"));
             json_next(&on);) {
            const char *id = json_string(arena, on.key);
            struct str name = str_cut(&(struct str){id, strlen(id)}, '@');
            if (json_bool(claude_setting(&v->settings, JSON_PATH("enabledPlugins", id)), true))
                BUF_PUSH(&v->plugins, struct plugin, id, arena_printf(arena, "%.*s:", STR_ARG(name)),
                         arena_printf(arena, "plugin_%s_", claude_wire_name(arena, name).ptr));
        }
    }
}

static void keep_later(int64_t *latest, int64_t at) {
    *latest = at > *latest ? at : *latest;
}

static struct extension *add_trace(struct inventory *v, const struct trace *trace, enum extension_kind kind,
                                   const char *name, const char *place) {
    uint64_t key = str_mix(kind, str_from(name));
    size_t *index = map_get(&v->places, key);
    if (!index) {
        *(index = ARENA_NEW(v->arena, size_t, 1)) = BUF_COUNT(v->extensions, struct extension);
        map_put(&v->places, key, index);
        BUF_PUSH(v->extensions, struct extension, kind, name, .place = place);
    }
    struct extension *extension = &BUF_ITEMS(v->extensions, struct extension)[*index];
    keep_later(trace->here ? &extension->used_here_at : &extension->used_elsewhere_at, trace->used_at);
    extension->tokens += trace->is_loaded ? trace->tokens : 0;
    if (trace->conversations > extension->conversations) {
        extension->conversations = trace->conversations;
        extension->first_loaded_at = trace->first_loaded_at;
    }
    return extension;
}

static struct str unqualified(const char *skill) {
    return str_cut_last(&(struct str){skill, strlen(skill)}, ':');
}

static void index_skill_uses(struct inventory *v) {
    for (size_t i = 0; i < v->traces->count; i++) {
        const struct trace *trace = &v->traces->each[i];
        if (trace->piece != PIECE_SKILL || !trace->used_at)
            continue;
        struct str name = str_from(trace->name);
        uint64_t key =
            str_hash(str_starts_with(name, ACCOUNT_SKILL_PREFIX) ? unqualified(trace->name) : name);
        struct uses *uses = map_get(&v->uses, key);
        if (!uses)
            map_put(&v->uses, key, uses = ARENA_NEW(v->arena, struct uses, 1));
        keep_later(trace->here ? &uses->here_at : &uses->elsewhere_at, trace->used_at);
    }
}

/* A skill can be called without its prefix, or by its alias. */
static void add_other_uses(struct inventory *v, struct extension *extension, const struct trace *trace) {
    struct str marks = str_from(trace->marks);
    for (struct str name = unqualified(trace->name); name.len; name = str_cut(&marks, ' ')) {
        const struct uses *uses = map_get(&v->uses, str_hash(name));
        keep_later(&extension->used_here_at, uses ? uses->here_at : 0);
        keep_later(&extension->used_elsewhere_at, uses ? uses->elsewhere_at : 0);
    }
}

static bool add_to_plugins(struct inventory *v, const struct trace *trace) {
    const struct plugin *plugins = BUF_ITEMS(&v->plugins, struct plugin);
    bool is_server = trace->piece == PIECE_TOOLS || trace->piece == PIECE_INSTRUCTIONS;
    struct trace share = *trace;
    bool owned = false;
    for (size_t i = 0; i < BUF_COUNT(&v->plugins, struct plugin); i++) {
        if (!str_starts_with(str_from(trace->name),
                             is_server ? plugins[i].server_prefix : plugins[i].skill_prefix))
            continue;
        struct extension *plugin = add_trace(v, &share, EXTENSION_PLUGIN, plugins[i].id, NULL);
        if (trace->piece == PIECE_SKILL)
            add_other_uses(v, plugin, trace);
        share.is_loaded = false; /* where two could own it, both are used but one pays */
        owned = true;
    }
    return owned;
}

static bool is_connector(const struct trace *trace) {
    struct str name = str_from(trace->name);
    return str_starts_with(name, CONNECTOR_PREFIX) || claude_is_connector_id(name);
}

/* An id and a name are one connector if they share half the tools of the one that has shown fewer. */
static bool have_same_tools(const struct trace *a, const struct trace *b) {
    size_t shared = 0;
    size_t of_a = 0;
    size_t of_b = 0;
    for (struct str rest = str_from(a->marks); rest.len; of_a++)
        shared += marks_have(b->marks, str_cut(&rest, ' '));
    for (struct str rest = str_from(b->marks); rest.len; of_b++)
        str_cut(&rest, ' ');
    return shared && 2 * shared >= (of_a < of_b ? of_a : of_b);
}

static const char *name_among(const struct inventory *v, struct json names, const char *wire_name) {
    for (struct json_cursor name = json_walk(names); json_next(&name);) {
        if (str_is(claude_wire_name(v->arena, json_text(v->arena, name.value)), wire_name))
            return json_string(v->arena, name.value);
    }
    return NULL;
}

static bool is_off(const struct inventory *v, const char *wire_name) {
    return name_among(v, v->servers_off[0], wire_name) || name_among(v, v->servers_off[1], wire_name);
}

static void add_named_connector(struct inventory *v, const struct trace *trace, const char *wire_name) {
    if (same_text(wire_name, CONNECTOR_PREFIX "Visualize") || is_off(v, wire_name))
        return;
    char *title = arena_printf(v->arena, CONNECTOR_TITLE "%s", wire_name + strlen(CONNECTOR_PREFIX));
    /* An underscore may have been a space or a dot, so only Claude Code knows such a name. */
    const char *exact = strchr(title, '_') ? name_among(v, v->connector_names, wire_name) : title;
    add_trace(v, trace, EXTENSION_CONNECTOR, or_else(exact, title), exact ? "account" : NULL);
}

static void add_connector(struct inventory *v, const struct trace *trace) {
    if (json_bool(claude_setting(&v->settings, JSON_PATH("disableClaudeAiConnectors")), false))
        return;
    if (!claude_is_connector_id(str_from(trace->name))) {
        add_named_connector(v, trace, trace->name);
        return;
    }
    struct trace share = *trace;
    bool named = false;
    for (size_t i = 0; i < v->traces->count; i++) {
        const struct trace *other = &v->traces->each[i];
        if (str_starts_with(str_from(other->name), CONNECTOR_PREFIX) && have_same_tools(trace, other)) {
            add_named_connector(v, &share, other->name);
            share.is_loaded = false;
            named = true;
        }
    }
    bool is_visualize = marks_have(trace->marks, STR("show_widget"));
    if (!named && !is_visualize && trace->piece == PIECE_TOOLS && !is_off(v, trace->name))
        add_trace(v, trace, EXTENSION_CONNECTOR, trace->name, NULL);
}

static void add_server(struct inventory *v, const struct trace *trace) {
    for (size_t scope = 0; scope < SCOPES; scope++) {
        for (struct json_cursor server = json_walk(v->servers[scope]); json_next(&server);) {
            const char *name = json_string(v->arena, server.key);
            struct str wire_name = claude_wire_name(v->arena, str_from(name));
            /* Where it holds "__" itself, its tools' names are cut there. */
            struct str cut = str_slice(wire_name, 0, 1 + str_find(str_skip(wire_name, 1), STR("__")));
            if (str_ends_with(cut, "_"))
                cut.len--;
            if ((str_is(wire_name, trace->name) || str_is(cut, trace->name)) && !is_off(v, wire_name.ptr))
                add_trace(v, trace, EXTENSION_SERVER, name, scope_names[scope]);
        }
    }
}

/* Its folder or file, within Claude Code's folder; NULL if it has neither. */
static const char *personal_place(struct inventory *v, const char *name) {
    if (strchr(name, '/') || name[0] == '.')
        return NULL;
    if (file_exists(arena_printf(v->arena, "%s/skills/%s/SKILL.md", v->claude, name)))
        return arena_printf(v->arena, "skills/%s", name);
    char *command = arena_printf(v->arena, "commands/%s.md", name);
    for (char *at = command; (at = strchr(at, ':'));)
        *at = '/';
    return !strstr(command, "/..") && file_exists(arena_printf(v->arena, "%s/%s", v->claude, command))
               ? command
               : NULL;
}

static void add_skill(struct inventory *v, const struct trace *trace) {
    const char *place = NULL;
    struct extension *skill = NULL;
    if (trace->piece == PIECE_ACCOUNT_SKILL || str_starts_with(str_from(trace->name), ACCOUNT_SKILL_PREFIX)) {
        if (json_bool(claude_setting(&v->settings, JSON_PATH("syncClaudeAiSkills")), true))
            skill = add_trace(v, trace, EXTENSION_ACCOUNT_SKILL,
                              arena_copy(v->arena, unqualified(trace->name)), NULL);
    } else if ((place = personal_place(v, trace->name))) {
        skill = add_trace(v, trace, EXTENSION_PERSONAL_SKILL, trace->name, place);
    }
    if (skill)
        add_other_uses(v, skill, trace);
}

/* Claude Code counts uses too, but not where they were. One that we missed may have been anywhere. */
static void add_unseen_uses(struct inventory *v, enum extension_kind kind, struct json counts) {
    for (struct json_cursor count = json_walk(counts); json_next(&count);) {
        const size_t *index = map_get(&v->places, str_mix(kind, json_text(v->arena, count.key)));
        if (!index || json_integer(json_get(count.value, "usageCount"), 0) <= 0)
            continue;
        struct extension *extension = &BUF_ITEMS(v->extensions, struct extension)[*index];
        int64_t at = json_integer(json_get(count.value, "lastUsedAt"), 0);
        if (at - HOUR_MS > extension->used_here_at && at - HOUR_MS > extension->used_elsewhere_at)
            extension->used_here_at = extension->used_elsewhere_at = at;
    }
}

void claude_identify(const struct extension_site *site, const struct traces *traces, struct buf *extensions) {
    struct inventory v = {site->arena, traces, claude_folder(site->arena, site->paths),
                          .extensions = extensions};
    read_settings(&v, site);
    index_skill_uses(&v);
    for (size_t i = 0; i < traces->count; i++) {
        const struct trace *trace = &traces->each[i];
        if (add_to_plugins(&v, trace) || trace->piece == PIECE_AGENT)
            continue;
        if (trace->piece == PIECE_SKILL || trace->piece == PIECE_ACCOUNT_SKILL)
            add_skill(&v, trace);
        else
            (is_connector(trace) ? add_connector : add_server)(&v, trace);
    }
    add_unseen_uses(&v, EXTENSION_PLUGIN, v.plugin_uses);
    add_unseen_uses(&v, EXTENSION_PERSONAL_SKILL, v.skill_uses);
    add_unseen_uses(&v, EXTENSION_ACCOUNT_SKILL, v.skill_uses);
    buf_free(&v.plugins);
    map_free(&v.places);
    map_free(&v.uses);
}

const char *const *claude_server_names(const struct extension_site *site) {
    struct inventory v = {.arena = site->arena, .claude = claude_folder(site->arena, site->paths)};
    read_settings(&v, site);
    buf_free(&v.plugins);
    struct buf names = {0};
    for (size_t scope = 0; scope < SCOPES; scope++) {
        for (struct json_cursor server = json_walk(v.servers[scope]); json_next(&server);)
            BUF_PUSH(&names, const char *, json_string(site->arena, server.key));
    }
    for (struct json_cursor connector = json_walk(v.connector_names); json_next(&connector);)
        BUF_PUSH(&names, const char *, json_string(site->arena, connector.value));
    BUF_PUSH(&names, const char *, NULL);
    return (const char *const *)buf_finish_items(&names, site->arena);
}
