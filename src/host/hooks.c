#include "host/hooks.h"

#include "base/json_write.h"

static const char *const keys[HOOK_MEMBERS] = {
    [HOOK_NAME] = "hook_event_name",
    [HOOK_SESSION] = "session_id",
    [HOOK_TRANSCRIPT] = "transcript_path",
    [HOOK_CWD] = "cwd",
    [HOOK_MODE] = "permission_mode",
    [HOOK_AGENT] = "agent_id",
    [HOOK_AGENT_TRANSCRIPT] = "agent_transcript_path",
    [HOOK_MODEL] = "model",
    [HOOK_EFFORT] = "effort",
    [HOOK_SOURCE] = "source",
    [HOOK_PROMPT] = "prompt",
    [HOOK_TOOL] = "tool_name",
    [HOOK_CALL] = "tool_use_id",
    [HOOK_INPUT] = "tool_input",
    [HOOK_OUTPUT] = "tool_response",
    [HOOK_ATTACHMENTS] = "attachments",
    [HOOK_REPLY] = "last_assistant_message",
    [HOOK_AGAIN] = "stop_hook_active",
    [HOOK_REVIEW_ONLY] = "review_only",
};

bool hook_read(struct arena *arena, struct json payload, struct json found[HOOK_MEMBERS],
               struct event *event) {
    json_get_all(payload, keys, found, HOOK_MEMBERS);
    event->session = json_string(arena, found[HOOK_SESSION]);
    event->transcript = json_string(arena, found[HOOK_TRANSCRIPT]);
    event->folder = json_string(arena, found[HOOK_CWD]);
    event->agent = json_string(arena, found[HOOK_AGENT]);
    event->plan_mode = json_is(found[HOOK_MODE], "plan");
    event->model = json_string(arena, found[HOOK_MODEL]);
    event->own_model = is_set(event->agent) ? NULL : event->model;
    event->call =
        (struct tool_call){json_string(arena, found[HOOK_TOOL]), found[HOOK_INPUT], .folder = event->folder};

    struct json name = found[HOOK_NAME];
    if (json_is(name, "SessionStart")) {
        event->kind = json_is(found[HOOK_SOURCE], "compact") ? EVENT_COMPACTED : EVENT_START;
    } else if (json_is(name, "UserPromptSubmit")) {
        event->kind = EVENT_PROMPT;
        event->text = json_text(arena, found[HOOK_PROMPT]);
    } else if (json_is(name, "PreToolUse")) {
        event->kind = EVENT_TOOL;
    } else if (json_is(name, "PostToolUse")) {
        event->kind = EVENT_TOOL_DONE;
        event->call.output = found[HOOK_OUTPUT];
    } else if (json_is(name, "Stop") || json_is(name, "SubagentStop")) {
        event->kind = EVENT_REPLY;
        event->text = json_text(arena, found[HOOK_REPLY]);
        event->sent_back = json_bool(found[HOOK_AGAIN], false);
    } else if (json_is(name, "SessionEnd")) {
        event->kind = EVENT_END;
    } else {
        return false;
    }
    return true;
}

bool hook_as_spawn(struct arena *arena, struct event *event, struct str brief, struct spawn spawn) {
    const char *called = spawn.called_model = json_string(arena, json_get(event->call.input, "model"));
    spawn.parent = event->agent;
    event->kind = EVENT_SPAWN;
    event->text = brief;
    event->spawn = spawn;
    event->model = is_set(called) && !same_text(called, "inherit") ? called : event->own_model;
    event->agent = NULL; /* it has no id yet */
    return json_type(event->call.input) == JSON_OBJECT;
}

static void write_updated_input(struct buf *out, struct json input, const char *model, const char *effort_key,
                                const char *effort) {
    struct arena arena = {0};
    json_open_object(out, "updatedInput");
    for (struct json_cursor member = json_walk(input); json_next(&member);) {
        if (!(model && json_is(member.key, "model")) && !(effort && json_is(member.key, effort_key)))
            json_put_raw(out, json_string(&arena, member.key), member.value.span);
    }
    json_put_nonempty(out, "model", model);
    json_put_nonempty(out, effort_key, effort);
    json_close_object(out);
    arena_free(&arena);
}

void hook_write(struct buf *out, const struct hook_dialect *dialect, struct json payload,
                const struct event *event, const struct answer *answer) {
    const char *effort = effort_level_name(answer->effort);
    bool changes_call = event->kind == EVENT_SPAWN && (answer->model || effort);
    const char *reason = or_else(answer->hold, or_else(answer->deny, answer->confirm));
    const char *notice = or_else(answer->notice, answer->toast);
    if (!changes_call && !reason && !answer->context && !notice)
        return;
    json_open_object(out, NULL);
    json_put_nonempty(out, "systemMessage", notice);
    if (reason &&
        (event->kind == EVENT_REPLY || event->kind == EVENT_PROMPT || event->kind == EVENT_COMMAND)) {
        json_put_string(out, "decision", "block");
        json_put_string(out, "reason", reason);
    } else if (changes_call || reason || answer->context) {
        json_open_object(out, "hookSpecificOutput");
        json_put_raw(out, "hookEventName", json_get(payload, keys[HOOK_NAME]).span);
        if (reason) {
            json_put_string(out, "permissionDecision", answer->deny ? "deny" : "ask");
            json_put_string(out, "permissionDecisionReason", reason);
        } else if (changes_call && dialect->must_allow) {
            json_put_string(out, "permissionDecision", "allow");
        }
        json_put_nonempty(out, "additionalContext", answer->context);
        if (changes_call)
            write_updated_input(out, json_get(payload, keys[HOOK_INPUT]), answer->model, dialect->effort_key,
                                effort);
        json_close_object(out);
    }
    json_close_object(out);
    buf_add_char(out, '\n');
}
