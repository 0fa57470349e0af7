#include "host/claude/claude.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "money/price.h"

#include <stdlib.h>
#include <string.h>

/* Claude Code does not say whether an agent's definition names a model, so the definition is read. */

struct search {
    struct arena *arena;
    const char *name;
    bool found;
    struct agent_definition definition;
};

static struct agent_definition definition_with(struct str model, bool has_effort) {
    return (struct agent_definition){model.len && !str_is(model, "inherit"), .names_effort = has_effort};
}

static bool read_definition(void *context, const char *path_text, const struct stat *status) {
    (void)status;
    struct search *search = context;
    struct str path = str_from(path_text);
    if (!str_ends_with(path, ".md"))
        return true;
    struct buf text = {0};
    struct error ignored;
    file_read(path_text, SETTINGS_LIMIT, &text, &ignored);
    struct str name = front_matter_text(search->arena, buf_str(&text), "name");
    if (name.len == 0)
        name = str_slice(path, (size_t)(strrchr(path_text, '/') - path_text) + 1, path.len - strlen(".md"));
    search->found = str_is(name, search->name);
    if (search->found)
        search->definition = definition_with(front_matter_text(search->arena, buf_str(&text), "model"),
                                             front_matter_text(search->arena, buf_str(&text), "effort").len);
    buf_free(&text);
    return !search->found;
}

static void look_in(struct search *search, const char *folder, int depth) {
    if (!search->found)
        file_walk(folder, depth, read_definition, search);
}

static void look_in_flag(struct arena *arena, struct search *search, const struct event *event) {
    struct json agents;
    struct error ignored;
    json_parse(str_from(claude_flag(arena, event, "--agents")), &agents, &ignored);
    struct json agent = json_get(agents, search->name);
    search->found = agent.span.len;
    search->definition =
        definition_with(json_text(arena, json_get(agent, "model")), json_get(agent, "effort").span.len);
}

static void look_in_plugin(struct arena *arena, struct search *search, const char *host_folder,
                           const char *plugin) {
    enum { DEPTH = 3 };
    struct buf text = {0};
    struct json index;
    struct error ignored;
    file_read(arena_printf(arena, "%s/plugins/installed_plugins.json", host_folder), SETTINGS_LIMIT, &text,
              &ignored);
    json_parse(buf_str(&text), &index, &ignored);
    for (struct json_cursor entry = json_walk(json_get(index, "plugins")); json_next(&entry);) {
        struct str id = json_text(arena, entry.key);
        if (!str_is(str_cut(&id, '@'), plugin))
            continue;
        for (struct json_cursor copy = json_walk(entry.value); json_next(&copy);)
            look_in(search,
                    arena_printf(arena, "%s/agents", json_string(arena, json_get(copy.value, "installPath"))),
                    DEPTH);
    }
    buf_free(&text);
    look_in(search, arena_printf(arena, "%s/skills/%s/agents", host_folder, plugin), DEPTH);
}

static struct search find(struct arena *arena, const struct paths *paths, const struct event *event) {
    enum { DEPTH = 4 };
    const char *type = event->spawn.type;
    const char *host_folder = claude_folder(arena, paths);
    struct search search = {arena, .name = type};
    look_in_flag(arena, &search, event);
    if (strchr(type, ':')) {
        struct str rest = str_from(type);
        search.name = strrchr(type, ':') + 1;
        look_in_plugin(arena, &search, host_folder, arena_copy(arena, str_cut(&rest, ':')));
        return search;
    }
    for (const char *at = or_else(event->folder, ""); at[0] == '/' && at[1]; at = file_folder(arena, at))
        look_in(&search, arena_printf(arena, "%s/.claude/agents", at), DEPTH);
    look_in(&search, arena_printf(arena, "%s/agents", host_folder), DEPTH);
    return search;
}

struct agent_definition claude_agent_definition(struct arena *arena, const struct paths *paths,
                                                const struct event *spawn) {
    static const char *const inheriting[] = {"general-purpose", "Explore",           "Plan",
                                             "claude",          "workflow-subagent", "teammate"};
    struct search search = find(arena, paths, spawn);
    struct agent_definition definition = search.definition;
    /* A definition that cannot be found may well name a model. A teammate's role needs none. */
    if (!search.found && spawn->spawn.kind == AGENT_SUBAGENT)
        definition.names_model = str_index(str_from(spawn->spawn.type), inheriting, COUNT(inheriting)) < 0;
    const char *forced = getenv("CLAUDE_CODE_SUBAGENT_MODEL");
    bool resolved_elsewhere = !is_set(spawn->spawn.parent) && is_set(spawn->model) &&
                              is_set(spawn->own_model) && !model_same(spawn->model, spawn->own_model);
    definition.names_model |= resolved_elsewhere || (is_set(forced) && !same_text(forced, "inherit"));
    return definition;
}

struct agent_note claude_agent_note(struct arena *arena, const char *transcript, const char *agent) {
    struct str stem = str_from(transcript);
    if (!str_ends_with(stem, ".jsonl") || strchr(agent, '/'))
        return (struct agent_note){0};
    stem.len -= strlen(".jsonl");
    struct buf text = {0};
    struct json note;
    struct error ignored;
    struct agent_note found = {0};
    if (file_read(arena_printf(arena, "%.*s/subagents/agent-%s.meta.json", STR_ARG(stem), agent),
                  SETTINGS_LIMIT, &text, &ignored) == 0 &&
        json_parse(buf_str(&text), &note, &ignored) == 0)
        found = (struct agent_note){json_string(arena, json_get(note, "agentType")),
                                    json_string(arena, json_get(note, "description"))};
    buf_free(&text);
    return found;
}
