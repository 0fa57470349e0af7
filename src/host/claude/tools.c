#include "host/claude/claude.h"

const struct tool_form claude_tools[] = {
    {"Bash", TOOL_COMMAND, .text = "command"},
    {"Write", TOOL_WRITE, "file_path", .text = "content"},
    {"Edit", TOOL_EDIT, "file_path", "new_string", "old_string", .all = "replace_all"},
    {"MultiEdit", TOOL_EDIT, "file_path", "new_string", "old_string", "replace_all", .edits = "edits"},
    {"NotebookEdit", TOOL_CELL_EDIT, .subject = "notebook_path"},
    {"Read", TOOL_READ, .subject = "file_path"},
    {"Grep", .kind = TOOL_SEARCH},
    {"Glob", .kind = TOOL_SEARCH},
    {"WebFetch", .kind = TOOL_SEARCH},
    {"WebSearch", .kind = TOOL_SEARCH},
    {"TodoWrite", TOOL_TODOS, .text = "todos"},
    {"Agent", TOOL_AGENT, "subagent_type", "prompt", "description", .all = "resume"},
    {"Task", TOOL_AGENT, "subagent_type", "prompt", "description", .all = "resume"},
    {"Skill", TOOL_SKILL, .subject = "skill"},
    {0},
};
