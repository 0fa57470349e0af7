#include "host/pi/pi.h"

#include "base/file.h"
#include "guard/rulebook.h"
#include "guard/shell/options.h"
#include "host/usual.h"
#include "launch/launcher.h"
#include "launch/mark.h"

static const struct tool_form tools[] = {
    {"bash", TOOL_COMMAND, .text = "command"},
    {"write", TOOL_WRITE, "path", .text = "content"},
    {"edit", TOOL_EDIT, "path", "newText", "oldText", .edits = "edits"},
    {"read", TOOL_READ, .subject = "path"},
    {"grep", TOOL_SEARCH, .subject = "path"},
    {"find", TOOL_SEARCH, .subject = "path"},
    {"ls", TOOL_SEARCH, .subject = "path"},
    {"subagent", TOOL_AGENT, "agent", "task", .all = "action"},
    {0},
};

/* These lead to other tools, or pi-subagents turns them on and off itself. */
static bool can_defer(const char *tool) {
    return usual_can_defer(tools, tool) && !str_starts_with(str_from(tool), "subagent") &&
           !word_is_in(str_from(tool), "tool_search codemode powershell bg_wait contact_supervisor");
}

/* Pi writes a skill out before the words that followed its command. */
static struct prompt read_prompt(struct arena *arena, struct str text) {
    struct str opener = STR("<skill name=\"");
    struct str closer = STR("\n</skill>");
    text = str_trim(text);
    size_t end = str_find(text, closer);
    if (!str_starts_with(text, opener.ptr) || end == text.len)
        return (struct prompt){.words = text};
    struct str rest = str_skip(text, opener.len);
    struct str name = str_cut(&rest, '"');
    const char *command =
        arena_printf(arena, "/%.*s %.*s", STR_ARG(name), STR_ARG(str_trim(str_skip(text, end + closer.len))));
    return (struct prompt){.words = str_trim(str_from(command))};
}

/* Pi overwrites its command line with its name, so the adapter sends the arguments that matter. */
static struct launch read_launch(struct arena *arena, const struct event *event) {
    const char *model = NULL;
    struct buf arguments = {0};
    const char *flag = NULL;
    bool has_level = false;
    for (struct json_cursor each = json_walk(json_get(event->facts, "arguments")); json_next(&each);) {
        const char *argument = json_string(arena, each.value);
        if (same_text(flag, "--model"))
            model = argument;
        has_level |= same_text(flag, "--thinking");
        flag = same_text(flag, "--") ? flag : argument;
        buf_add_text(&arguments, or_else(argument, ""));
        buf_add_char(&arguments, '\0');
    }
    struct start_mark mark = start_mark_read(arena, buf_finish_str(&arguments, arena));
    struct launch launch = usual_launch_marked(mark);
    launch.model = model;
    launch.effort_set = (has_level || pi_model_names_level(model)) && !mark.chose_effort;
    return launch;
}

static struct host_gauge read_facts(struct json facts) {
    int64_t window = json_integer(json_get(facts, "contextWindow"), 0);
    int64_t reserve = json_integer(json_get(facts, "reserveTokens"), window);
    struct host_gauge gauge = host_gauge_unknown;
    gauge.context_tokens = json_integer(json_get(facts, "tokens"), 0);
    gauge.window_tokens = window;
    gauge.compacts_at = reserve >= 0 && reserve < window ? window - reserve : 0;
    return gauge;
}

/* Of each folder Pi reads only the first of these. */
static void add_instructions(struct rulebook *book, const char *folder) {
    static const char *const names[] = {"AGENTS.override.md", "AGENTS.md", "AGENTS.MD", "CLAUDE.md",
                                        "CLAUDE.MD"};
    const char *place = folder ? folder : pi_folder(book->arena, book->paths);
    for (size_t i = 0; i < COUNT(names); i++) {
        if (usual_add_if_there(book, arena_printf(book->arena, "%s/%s", place, names[i]), folder, true))
            return;
    }
}

const struct host pi_host = {
    .name = "pi",
    .title = "Pi",
    .welcomes = true,
    .history = &pi_history,
    .tools = tools,
    .clear_command = "/new",
    .agent_tool = "subagent",
    .tool_finder = USUAL_TOOL_FINDER,
    .read_prompt = read_prompt,
    .launch = read_launch,
    USUAL_MEMBERS,
    .add_instructions = add_instructions,
    .originals_folder = usual_originals_folder,
    .folder = pi_folder,
    .plan_adapter = pi_plan_adapter,
    .diagnose = pi_diagnose,
    .agent_definition = pi_agent_definition,
    .can_defer = can_defer,
    .read_facts = read_facts,
};
