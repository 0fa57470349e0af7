#include "host/codex/codex.h"

#include "base/file.h"
#include "base/path.h"
#include "guard/rulebook.h"
#include "guard/shell/options.h"
#include "host/usual.h"

#include <stdlib.h>

/* A hook gets a tool's namespace and name as one word. Other tools that end so may need approval. */
static const struct tool_form tools[] = {
    {"Bash", TOOL_COMMAND, .text = "command"},
    {"apply_patch", TOOL_PATCH, .text = "command", .literal_paths = true},
    {"update_plan", TOOL_TODOS, .text = "plan"},
    {"spawn_agent", TOOL_AGENT, "agent_type", "message", .old = "task_name"},
    {"collaborationspawn_agent", TOOL_AGENT, "agent_type", "message", .old = "task_name"},
    {0},
};

const char *codex_folder(struct arena *arena, const struct paths *paths) {
    return or_else(getenv("CODEX_HOME"), arena_printf(arena, "%s/.codex", paths->home));
}

struct toml codex_config(struct arena *arena, const struct paths *paths) {
    return toml_read(arena, arena_printf(arena, "%s/config.toml", codex_folder(arena, paths)));
}

static bool add_if_there(struct rulebook *book, const char *under, const char *name) {
    const char *path =
        arena_printf(book->arena, "%s/%s", under ? under : codex_folder(book->arena, book->paths), name);
    return usual_add_if_there(book, path, under, under != NULL);
}

/* Codex reads one file in a folder, and none above the repository. */
static void add_instructions(struct rulebook *book, const char *under) {
    if ((under && !path_within(book->repository, under)) || add_if_there(book, under, "AGENTS.override.md") ||
        add_if_there(book, under, "AGENTS.md") || !under)
        return;
    struct toml config = codex_config(book->arena, book->paths);
    for (size_t i = 0; i < config.count; i++) {
        if (same_text(config.each[i].key, "project_doc_fallback_filenames") &&
            add_if_there(book, under, config.each[i].value))
            return;
    }
}

/* A role of the user's whose file is not found under its name may name anything. */
static struct agent_definition agent_definition(struct arena *arena, const struct paths *paths,
                                                const struct event *spawn) {
    const char *type = spawn->spawn.type;
    const char *project = paths_repository(arena, or_else(spawn->folder, "."));
    struct toml role = toml_read(arena, arena_printf(arena, "%s/.codex/agents/%s.toml", project, type));
    if (!role.count)
        role = toml_read(arena, arena_printf(arena, "%s/agents/%s.toml", codex_folder(arena, paths), type));
    bool is_unknown = !role.count && !word_is_in(str_from(type), "default explorer worker");
    struct toml config = codex_config(arena, paths);
    return (struct agent_definition){
        .names_model = is_unknown || toml_get(role, "model") ||
                       toml_get(config, "agents" TOML_DOT "default_subagent_model"),
        .names_effort = is_unknown || toml_get(role, "model_reasoning_effort") ||
                        toml_get(config, "agents" TOML_DOT "default_subagent_reasoning_effort"),
    };
}

const struct host codex_host = {
    .name = "codex",
    .title = "Codex",
    .history = &codex_history,
    .tools = tools,
    .clear_command = "/new",
    .agent_tool = "spawn_agent",
    .route_prefix = "route:",
    .only_hooks = true,
    .after_init =
        "Codex will ask you to approve Farebox's hooks when it next starts, and runs none until you do. "
        "There, type `route:` for /route.",
    USUAL_MEMBERS,
    .launch = usual_launch,
    .read_prompt = usual_read_prompt,
    .originals_folder = usual_originals_folder,
    .add_instructions = add_instructions,
    .known_models = codex_known_models,
    .agent_definition = agent_definition,
    .find_skills = codex_find_skills,
    .lost_words = codex_lost_words,
    .read_hook = codex_read_hook,
    .write_hook = codex_write_hook,
    .folder = codex_folder,
    .check_settings = codex_check_settings,
    .plan_adapter = codex_plan_adapter,
    .diagnose = codex_diagnose,
};
