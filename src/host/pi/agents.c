/* A call to pi-subagents does not say what kind of agent it starts, so the definitions are read. */
#include "host/pi/pi.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "base/json_file.h"
#include "base/path.h"
#include "guard/shell/options.h"

/* Of those that come with it, the ones that Pi runs on a fresh context. Their levels are only defaults. */
#define BUNDLED \
    "scout researcher evidence-auditor reviewer delegate worker developer coder implementer develop"

struct search {
    struct arena *arena;
    const char *name;
    struct str text; /* of the definition, once found */
};

static bool read_definition(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct search *search = context;
    if (!str_ends_with(str_from(path), ".md") || str_ends_with(str_from(path), ".chain.md") ||
        str_contains(str_from(path), "/.agents/skills/"))
        return true;
    struct buf text = {0};
    struct error not_a_definition;
    file_read(path, SETTINGS_LIMIT, &text, &not_a_definition);
    bool found = str_is(front_matter_text(search->arena, buf_str(&text), "name"), search->name);
    for (struct str aliases = str_from(front_matter_list(search->arena, buf_str(&text), "aliases"));
         aliases.len;)
        found |= str_is(str_cut(&aliases, '\n'), search->name);
    if (found)
        search->text = buf_finish_str(&text, search->arena);
    buf_free(&text);
    return !found;
}

static void look_in(struct search *search, const char *folder, const char *under) {
    enum { DEPTH = 6 };
    if (folder && !search->text.len)
        file_walk(arena_printf(search->arena, "%s/%s", folder, under), DEPTH, read_definition, search);
}

/* The nearest folder that has either place for agents, or NULL. */
static const char *project_of(struct arena *arena, const char *folder) {
    for (; *folder == '/' && folder[1]; folder = file_folder(arena, folder)) {
        if (file_exists(arena_printf(arena, "%s/.pi", folder)) ||
            file_exists(arena_printf(arena, "%s/.agents", folder)))
            return folder;
    }
    return NULL;
}

static void note_choices(struct agent_definition *definition, struct str model, struct str level) {
    definition->names_model |= model.len && !str_is(model, "inherit");
    definition->names_effort |= level.len > 0;
}

static void note_settings(struct arena *arena, struct agent_definition *definition, const char *folder,
                          const struct event *spawn) {
    struct json all = json_get(pi_settings_in(arena, folder), "subagents");
    struct str model = str_from(spawn->model);
    const char *provider = arena_copy(arena, str_cut(&model, '/'));
    struct json overrides[] = {
        json_at(all, JSON_PATH("agentOverrides", spawn->spawn.type)),
        json_at(all, JSON_PATH("agentOverridesByProvider", provider, spawn->spawn.type)),
    };
    note_choices(definition, json_text(arena, json_get(all, "defaultModel")),
                 json_text(arena, json_get(all, "defaultThinking")));
    definition->names_effort |= json_bool(json_get(all, "disableThinking"), false);
    for (size_t i = 0; i < COUNT(overrides); i++)
        note_choices(definition, json_text(arena, json_get(overrides[i], "model")),
                     json_get(overrides[i], "thinking").span);
}

/* An option may be given beside the others or under "options". */
static struct json option_of(struct json input, const char *name) {
    struct json beside = json_get(input, name);
    return beside.span.len ? beside : json_at(input, JSON_PATH("options", name));
}

static bool starts_one_child_here(struct arena *arena, struct json input) {
    static const char *const others[] = {"action", "workflow", "workflowScript", "script",
                                         "chain",  "tasks",    "machine"};
    for (size_t i = 0; i < COUNT(others); i++) {
        struct json other = option_of(input, others[i]);
        /* Some models fill in every member, with a blank for those that they do not mean. */
        if (other.span.len && !word_is_in(other.span, "null false \"\" []"))
            return false;
    }
    return json_text(arena, json_get(input, "agent")).len;
}

static bool is_native(struct arena *arena, struct str definition) {
    struct str runner = front_matter_text(arena, definition, "runner");
    return !str_contains(runner, "external") && !front_matter_text(arena, definition, "machine").len;
}

struct agent_definition pi_agent_definition(struct arena *arena, const struct paths *paths,
                                            const struct event *spawn) {
    const struct agent_definition left_alone = {.left_alone = true};
    struct json input = spawn->call.input;
    if (!is_set(spawn->spawn.type) || !starts_one_child_here(arena, input))
        return left_alone;
    const char *folder = or_else(json_string(arena, json_get(input, "cwd")), ".");
    const char *project = project_of(arena, path_resolve(arena, spawn->folder, folder));
    const char *user = pi_folder(arena, paths);
    struct search search = {arena, .name = spawn->spawn.type};
    look_in(&search, project, ".pi/agents");
    look_in(&search, project, ".agents");
    look_in(&search, paths->home, ".agents");
    look_in(&search, user, "agents");

    /* One that is defined anywhere else may be an external runner, which would reject one of Pi's models. */
    if (search.text.len ? !is_native(arena, search.text) : !word_is_in(str_from(search.name), BUNDLED))
        return left_alone;
    struct json context = option_of(input, "context");
    if (json_is(context, "fork") || (!json_is(context, "fresh") &&
                                     str_is(front_matter_text(arena, search.text, "defaultContext"), "fork")))
        return left_alone;

    struct agent_definition definition = {0};
    note_choices(&definition, front_matter_text(arena, search.text, "model"),
                 front_matter_text(arena, search.text, "thinking"));
    note_choices(&definition, str_from(spawn->spawn.called_model), (struct str){0});
    note_settings(arena, &definition, user, spawn);
    if (project)
        note_settings(arena, &definition, arena_printf(arena, "%s/.pi", project), spawn);
    /* A level is given only as the end of a model's name. */
    definition.names_effort |= definition.names_model;
    return definition;
}
