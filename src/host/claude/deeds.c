/* What Claude Code's finished tool calls did. */
#include "host/claude/claude.h"

#include "base/json_file.h"
#include "host/usual.h"

static struct deed of_command(struct arena *arena, const struct tool_call *call) {
    struct json output = call->output;
    if (json_bool(json_get(output, "interrupted"), false) ||
        json_type(json_get(output, "backgroundTaskId")) == JSON_STRING)
        return (struct deed){0};
    struct buf printed = {0};
    json_add_text(&printed, json_get(output, "stdout"));
    json_add_text(&printed, json_get(output, "stderr"));
    return deed_of_command(arena, json_text(arena, json_get(call->input, "command")),
                           buf_finish_str(&printed, arena));
}

static struct deed about(struct arena *arena, enum deed_kind kind, struct json subject) {
    const char *text = json_string(arena, subject);
    return (struct deed){is_set(text) ? kind : DEED_NONE, .subject = text};
}

static struct deed of_task_update(struct arena *arena, const struct tool_call *call) {
    struct json status = json_get(call->input, "status");
    if (json_type(status) != JSON_STRING || !json_bool(json_get(call->output, "success"), true))
        return (struct deed){0};
    bool closed = json_is(status, "completed") || json_is(status, "deleted");
    return about(arena, closed ? DEED_TASK_CLOSED : DEED_TASK_OPENED, json_get(call->input, "taskId"));
}

struct deed claude_read_deed(struct arena *arena, const struct tool_form *forms,
                             const struct tool_call *call) {
    struct str tool = str_from(call->name);
    if (str_is(tool, "Bash"))
        return of_command(arena, call);
    if (str_is(tool, "TaskCreate"))
        return about(arena, DEED_TASK_OPENED, json_at(call->output, JSON_PATH("task", "id")));
    if (str_is(tool, "TaskUpdate"))
        return of_task_update(arena, call);
    if (str_is(tool, "ExitPlanMode"))
        return about(arena, DEED_PLAN, json_get(call->output, "filePath"));
    /* The size of a picture's bytes says nothing of its tokens. */
    if (json_type(json_at(call->output, JSON_PATH("file", "base64"))) != JSON_ABSENT)
        return (struct deed){0};
    return usual_read_deed(arena, forms, call);
}
