#include "host/claude/claude.h"

#include "host/hooks.h"

#include <stdlib.h>

static bool read_agent_call(struct arena *arena, struct json input, struct event *event) {
    struct spawn spawn = {
        .type = or_else(json_string(arena, json_get(input, "subagent_type")), "general-purpose"),
        .description = json_text(arena, json_get(input, "description")),
        .called_effort = effort_from_json(json_get(input, "effort")),
    };
    if (same_text(spawn.type, "fork"))
        spawn.kind = AGENT_FORK;
    else if (json_text(arena, json_get(input, "team_name")).len)
        spawn.kind = AGENT_TEAMMATE;
    return hook_as_spawn(arena, event, json_text(arena, json_get(input, "prompt")), spawn);
}

bool claude_read_hook(struct arena *arena, const struct paths *paths, struct json payload,
                      struct event *event) {
    (void)paths;
    struct json found[HOOK_MEMBERS];
    if (!hook_read(arena, payload, found, event))
        return false;
    event->effort = effort_from_json(json_get(found[HOOK_EFFORT], "level"));
    bool watched = !str_starts_with(str_from(getenv("CLAUDE_CODE_ENTRYPOINT")), "sdk") &&
                   !json_is(found[HOOK_MODE], "dontAsk");
    event->attended = watched && !json_is(found[HOOK_MODE], "bypassPermissions");
    event->display = watched ? DISPLAY_TOAST : DISPLAY_NONE;
    if (event->kind == EVENT_PROMPT) {
        event->attended =
            watched &&
            (json_type(found[HOOK_SOURCE]) == JSON_ABSENT || json_is(found[HOOK_SOURCE], "user")) &&
            claude_is_typed_for_model(arena, event->text);
        event->attachments =
            json_type(found[HOOK_ATTACHMENTS]) == JSON_ARRAY || str_contains(event->text, "[Image #");
    }
    if (event->kind == EVENT_TOOL &&
        (json_is(found[HOOK_TOOL], "Agent") || json_is(found[HOOK_TOOL], "Task")))
        return read_agent_call(arena, found[HOOK_INPUT], event);
    return true;
}

/* With no permissionDecision, a changed call is still approved or refused as the first would be. */
void claude_write_hook(struct buf *out, struct json payload, const struct event *event,
                       const struct answer *answer) {
    hook_write(out, &(struct hook_dialect){.effort_key = "effort"}, payload, event, answer);
}
