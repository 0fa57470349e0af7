/* How Hermes spells its tools, prompts and instruction files. */
#include "host/hermes/hermes.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"
#include "guard/rulebook.h"
#include "host/usual.h"
#include "launch/mark.h"

#include <stdlib.h>
#include <unistd.h>

/* The adapter sends a call to delegate_task once for each task, with the context after the goal. */
static const struct tool_form tools[] = {
    {"terminal", TOOL_COMMAND, "workdir", .text = "command"},
    {"write_file", TOOL_WRITE, "path", .text = "content"},
    {"patch", TOOL_EDIT, "path", "new_string", "old_string", .all = "replace_all", .mode = "replace"},
    {"patch", TOOL_PATCH, .text = "patch", .mode = "patch"},
    {"read_file", TOOL_READ, .subject = "path"},
    {"search_files", .kind = TOOL_SEARCH},
    {"web_search", .kind = TOOL_SEARCH},
    {"web_extract", .kind = TOOL_SEARCH},
    {"todo", TOOL_TODOS, .text = "todos"},
    {"delegate_task", TOOL_AGENT, .text = "goal"},
    {"skill_view", TOOL_SKILL, .subject = "name"},
    {0},
};

static bool can_defer(const char *tool) {
    /* The system prompt or other tools' results tell the model to call these. */
    static const char *const needed[] = {"process",     "clarify",       "memory",   "skill_manage",
                                         "tool_search", "tool_describe", "tool_call"};
    return str_index(str_from(tool), needed, COUNT(needed)) < 0 && usual_can_defer(tools, tool);
}

static struct prompt read_prompt(struct arena *arena, struct str text) {
    struct record record = {0};
    text = str_trim(text);
    hermes_read_prompt(arena, text, &record);
    if (record.kind != RECORD_PROMPT)
        return (struct prompt){.finished_task = "background"};
    if (record.command.len)
        return (struct prompt){.words = str_trim(str_from(arena_printf(
                                   arena, "%.*s %.*s", STR_ARG(record.command), STR_ARG(record.detail))))};
    return (struct prompt){.words = text};
}

/* The mark is of a prompt that follows "--", and Hermes takes its prompt in a flag. */
static struct launch launch(struct arena *arena, const struct event *event) {
    (void)event;
    if (!getenv(START_VARIABLE))
        return (struct launch){0};
    struct str flag = STR("\0--query=");
    struct str arguments = process_arguments(arena, getppid());
    struct str rest = str_skip(arguments, str_find(arguments, flag) + flag.len);
    struct buf marked = {0};
    buf_add(&marked, STR("--\0"));
    buf_add(&marked, str_slice(rest, 0, str_find(rest, STR("\0")) + 1));
    return usual_launch_marked(start_mark_read(arena, buf_finish_str(&marked, arena)));
}

struct cursor_rules {
    struct rulebook *book;
    const char *root;
};

static bool add_cursor_rule(void *context, const char *path, const struct stat *status) {
    (void)status;
    const struct cursor_rules *rules = context;
    if (str_ends_with(str_from(path), ".mdc"))
        rulebook_add(rules->book, arena_copy(rules->book->arena, str_from(path)), rules->root);
    return true;
}

/* Of a folder's files Hermes reads the first kind that is there, and none above the project. */
static void add_instructions(struct rulebook *book, const char *folder) {
    static const char *const names[] = {".hermes.md", "HERMES.md", "AGENTS.md",
                                        "agents.md",  "CLAUDE.md", "claude.md"};
    struct arena *arena = book->arena;
    if (!folder) {
        rulebook_add(book, arena_printf(arena, "%s/SOUL.md", hermes_folder(arena, book->paths)), NULL);
        return;
    }
    if (!path_within(book->repository, folder))
        return;
    for (size_t i = 0; i < COUNT(names); i++) {
        if (usual_add_if_there(book, arena_printf(arena, "%s/%s", folder, names[i]), folder, false))
            return;
    }
    rulebook_add(book, arena_printf(arena, "%s/.cursorrules", folder), folder);
    file_walk(arena_printf(arena, "%s/.cursor/rules", folder), 0, add_cursor_rule,
              &(struct cursor_rules){book, folder});
}

const struct host hermes_host = {
    .name = "hermes",
    .title = "Hermes",
    .history = &hermes_history,
    .tools = tools,
    .clear_command = "/new",
    .compact_command = "/compress",
    .takes_any_model = true,
    .tool_finder = USUAL_TOOL_FINDER,
    .read_prompt = read_prompt,
    .launch = launch,
    USUAL_MEMBERS,
    .add_instructions = add_instructions,
    .originals_folder = usual_originals_folder,
    .folder = hermes_folder,
    .plan_adapter = hermes_plan_adapter,
    .diagnose = hermes_diagnose,
    .can_defer = can_defer,
    .check_settings = hermes_check_settings,
};
