#include "host/claude/claude.h"

#include "base/json_write.h"

#include <stdlib.h>

enum {
    NAME,
    SESSION,
    TRANSCRIPT,
    CWD,
    MODE,
    AGENT,
    MODEL,
    EFFORT,
    SOURCE,
    PROMPT,
    TOOL,
    INPUT,
    OUTPUT,
    ATTACHMENTS,
    REPLY,
    AGAIN,
    KEYS
};

static const char *const keys[KEYS] = {
    [NAME] = "hook_event_name",
    [SESSION] = "session_id",
    [TRANSCRIPT] = "transcript_path",
    [CWD] = "cwd",
    [MODE] = "permission_mode",
    [AGENT] = "agent_id",
    [MODEL] = "model",
    [EFFORT] = "effort",
    [SOURCE] = "source",
    [PROMPT] = "prompt",
    [TOOL] = "tool_name",
    [INPUT] = "tool_input",
    [OUTPUT] = "tool_response",
    [ATTACHMENTS] = "attachments",
    [REPLY] = "last_assistant_message",
    [AGAIN] = "stop_hook_active",
};

static void read_agent_call(struct arena *arena, struct json input, struct event *event) {
    const char *type = or_else(json_string(arena, json_get(input, "subagent_type")), "general-purpose");
    event->kind = EVENT_SPAWN;
    event->text = json_text(arena, json_get(input, "prompt"));
    event->spawn = (struct spawn){
        .type = type,
        .parent = event->agent,
        .description = json_text(arena, json_get(input, "description")),
        .called_model = json_string(arena, json_get(input, "model")),
        .called_effort = effort_from_json(json_get(input, "effort")),
    };
    if (same_text(type, "fork"))
        event->spawn.kind = AGENT_FORK;
    else if (json_text(arena, json_get(input, "team_name")).len)
        event->spawn.kind = AGENT_TEAMMATE;
    const char *called = event->spawn.called_model;
    event->model = is_set(called) && !same_text(called, "inherit") ? called : event->own_model;
    event->agent = NULL; /* it has no id yet */
}

bool claude_read_hook(struct arena *arena, const struct paths *paths, struct json payload,
                      struct event *event) {
    (void)paths;
    struct json found[KEYS];
    json_get_all(payload, keys, found, KEYS);
    event->session = json_string(arena, found[SESSION]);
    event->transcript = json_string(arena, found[TRANSCRIPT]);
    event->folder = json_string(arena, found[CWD]);
    event->agent = json_string(arena, found[AGENT]);
    event->plan_mode = json_is(found[MODE], "plan");
    event->effort = effort_from_json(json_get(found[EFFORT], "level"));
    event->model = json_string(arena, found[MODEL]);
    event->own_model = is_set(event->agent) ? NULL : event->model;

    event->call = (struct tool_call){json_string(arena, found[TOOL]), found[INPUT], .folder = event->folder};
    bool watched = !str_starts_with(str_from(getenv("CLAUDE_CODE_ENTRYPOINT")), "sdk") &&
                   !json_is(found[MODE], "dontAsk");
    event->attended = watched && !json_is(found[MODE], "bypassPermissions");
    event->display = watched ? DISPLAY_TOAST : DISPLAY_NONE;

    struct json name = found[NAME];
    if (json_is(name, "SessionStart")) {
        event->kind = json_is(found[SOURCE], "compact") ? EVENT_COMPACTED : EVENT_START;
    } else if (json_is(name, "UserPromptSubmit")) {
        event->kind = EVENT_PROMPT;
        event->text = json_text(arena, found[PROMPT]);
        event->attended = watched &&
                          (json_type(found[SOURCE]) == JSON_ABSENT || json_is(found[SOURCE], "user")) &&
                          claude_is_typed_for_model(arena, event->text);
        event->attachments =
            json_type(found[ATTACHMENTS]) == JSON_ARRAY || str_contains(event->text, "[Image #");
    } else if (json_is(name, "PreToolUse") &&
               (json_is(found[TOOL], "Agent") || json_is(found[TOOL], "Task"))) {
        read_agent_call(arena, found[INPUT], event);
        return json_type(found[INPUT]) == JSON_OBJECT;
    } else if (json_is(name, "PreToolUse")) {
        event->kind = EVENT_TOOL;
    } else if (json_is(name, "PostToolUse")) {
        event->kind = EVENT_TOOL_DONE;
        event->call.output = found[OUTPUT];
    } else if (json_is(name, "Stop") || json_is(name, "SubagentStop")) {
        event->kind = EVENT_REPLY;
        event->text = json_text(arena, found[REPLY]);
        event->sent_back = json_bool(found[AGAIN], false);
    } else if (json_is(name, "SessionEnd")) {
        event->kind = EVENT_END;
    } else {
        return false;
    }
    return true;
}

/* With no permissionDecision, the changed call is still approved or refused as the first would be. */
static void write_updated_input(struct buf *out, struct json input, const char *model, const char *effort) {
    struct arena arena = {0};
    json_open_object(out, "updatedInput");
    for (struct json_cursor member = json_walk(input); json_next(&member);) {
        if (!(model && json_is(member.key, "model")) && !(effort && json_is(member.key, "effort")))
            json_put_raw(out, json_string(&arena, member.key), member.value.span);
    }
    json_put_nonempty(out, "model", model);
    json_put_nonempty(out, "effort", effort);
    json_close_object(out);
    arena_free(&arena);
}

void claude_write_hook(struct buf *out, struct json payload, const struct event *event,
                       const struct answer *answer) {
    const char *effort = effort_level_name(answer->effort);
    bool changes_call = event->kind == EVENT_SPAWN && (answer->model || effort);
    const char *reason = or_else(answer->hold, or_else(answer->deny, answer->confirm));
    const char *notice = or_else(answer->notice, answer->toast);
    if (!changes_call && !reason && !answer->context && !notice)
        return;
    json_open_object(out, NULL);
    json_put_nonempty(out, "systemMessage", notice);
    if (reason && (event->kind == EVENT_REPLY || event->kind == EVENT_PROMPT)) {
        json_put_string(out, "decision", "block");
        json_put_string(out, "reason", reason);
    } else if (changes_call || reason || answer->context) {
        json_open_object(out, "hookSpecificOutput");
        json_put_raw(out, "hookEventName", json_get(payload, keys[NAME]).span);
        if (reason) {
            json_put_string(out, "permissionDecision", answer->deny ? "deny" : "ask");
            json_put_string(out, "permissionDecisionReason", reason);
        }
        json_put_nonempty(out, "additionalContext", answer->context);
        if (changes_call)
            write_updated_input(out, json_get(payload, keys[INPUT]), answer->model, effort);
        json_close_object(out);
    }
    json_close_object(out);
    buf_add_char(out, '\n');
}
