#include "host/opencode/opencode.h"

#include "launch/mark.h"

#include <stdlib.h>
#include <strings.h>

/* Where the versions differ, version 1's form is first. */
static const struct tool_form tools[] = {
    {"bash", TOOL_COMMAND, "workdir", .text = "command"},
    {"shell", TOOL_COMMAND, "workdir", .text = "command"},
    {"write", TOOL_WRITE, "filePath", .text = "content", .literal_paths = true},
    {"write", TOOL_WRITE, "path", .text = "content"},
    {"edit", TOOL_EDIT, "filePath", "newString", "oldString", .all = "replaceAll", .literal_paths = true},
    {"edit", TOOL_EDIT, "path", "newString", "oldString", .all = "replaceAll"},
    {"apply_patch", TOOL_PATCH, .text = "patchText", .literal_paths = true},
    {"patch", TOOL_PATCH, .text = "patchText"},
    {"read", TOOL_READ, .subject = "filePath"},
    {"read", TOOL_READ, .subject = "path"},
    {"grep", .kind = TOOL_SEARCH},
    {"glob", .kind = TOOL_SEARCH},
    {"todowrite", TOOL_TODOS, .text = "todos"},
    {"task", TOOL_AGENT, "subagent_type", "prompt", "description", .all = "task_id"},
    {"subagent", TOOL_AGENT, "agent", "prompt", "description", .all = "sessionID"},
    {"skill", TOOL_SKILL, .subject = "name"},
    {"skill", TOOL_SKILL, .subject = "id"},
    {0},
};

/* OpenCode calls "invalid" itself, for a call that it cannot read, and its prompts count on the others. */
static bool can_defer(const char *tool) {
    static const char *const needed[] = {"invalid", "question", "plan_exit", "execute"};
    return str_index(str_from(tool), needed, COUNT(needed)) < 0 && usual_can_defer(tools, tool);
}

bool opencode_flag(const char *variable) {
    const char *value = or_else(getenv(variable), "");
    return same_text(value, "1") || strcasecmp(value, "true") == 0;
}

/* `opencode run` quotes an argument that has a space, and escapes the quotes in it. */
static struct str unquoted(struct arena *arena, struct str text) {
    if (text.len < 2 || !str_starts_with(text, "\"") || !str_ends_with(text, "\""))
        return text;
    struct str inside = str_slice(text, 1, text.len - 1);
    char *plain = ARENA_NEW(arena, char, inside.len);
    size_t len = 0;
    for (size_t i = 0; i < inside.len; i++) {
        if (inside.ptr[i] == '"')
            return text;
        i += str_starts_with(str_skip(inside, i), "\\\"");
        plain[len++] = inside.ptr[i];
    }
    return (struct str){plain, len};
}

static struct prompt read_prompt(struct arena *arena, struct str text) {
    return (struct prompt){.words = str_trim(unquoted(arena, str_trim(text)))};
}

/* The adapter may run in a server that never saw the command line, so `start` has the first prompt. */
static struct launch launch(struct arena *arena, const struct event *event) {
    if (event->kind != EVENT_START)
        return (struct launch){0};
    bool chose_model = start_mark_for(arena, str_trim(event->text)).chose_model ||
                       start_mark_for(arena, read_prompt(arena, event->text).words).chose_model;
    return (struct launch){.started = chose_model ? STARTED_ON_CHOSEN_MODEL : NOT_STARTED};
}

const struct host opencode_host = {
    .name = "opencode",
    .title = "OpenCode",
    .history = &opencode_history,
    .tools = tools,
    .clear_command = "/new",
    .tool_finder = USUAL_TOOL_FINDER,
    .read_prompt = read_prompt,
    .launch = launch,
    USUAL_MEMBERS,
    .add_instructions = opencode_add_instructions,
    .originals_folder = usual_originals_folder,
    .folder = opencode_folder,
    .check_settings = opencode_check_settings,
    .plan_adapter = opencode_plan_adapter,
    .diagnose = opencode_diagnose,
    .can_defer = can_defer,
};
