/* Codex's payloads say less than Claude Code's, and its rollout has the rest. */
#include "host/codex/codex.h"

#include "base/path.h"
#include "history/rollout.h"
#include "host/hooks.h"

/* Some earlier versions refuse to start a fork on another model. */
enum { FORKS_TAKE_MODELS = 177000 };

#define EFFORT_KEY "reasoning_effort"

static struct json turn_settings(struct arena *arena, const struct event *event) {
    return rollout_last(arena, event->transcript, ROLLOUT_TYPE("turn_context"));
}

static bool read_agent_call(struct arena *arena, struct event *event) {
    struct json input = event->call.input;
    struct str brief = json_text(arena, json_get(input, "message"));
    struct json called_effort = json_get(input, EFFORT_KEY);
    /* The newer tool is the one with a task's name, and it forks unless told not to. */
    bool is_newer = json_get(input, "task_name").span.len;
    struct spawn spawn = {
        .type = or_else(json_string(arena, json_get(input, "agent_type")), "default"),
        .called_effort = effort_from_json(called_effort),
        .has_history = is_newer ? !json_is(json_get(input, "fork_turns"), "none")
                                : json_bool(json_get(input, "fork_context"), false),
        .is_sealed = str_starts_with(brief, "gAAAA") && !str_contains(brief, " "), /* a Fernet token */
    };
    if (spawn.called_effort == EFFORT_INHERIT && json_text(arena, called_effort).len)
        spawn.called_effort = EFFORT_AUTO; /* a level that only Codex has is named all the same */
    if (spawn.has_history && host_version_number(event->host_version) < FORKS_TAKE_MODELS)
        spawn.kind = AGENT_FORK;
    return hook_as_spawn(arena, event, spawn.is_sealed ? (struct str){0} : brief, spawn);
}

static bool call_failed(struct arena *arena, const struct event *event, struct json id) {
    const char *mark = arena_printf(arena, ROLLOUT_TYPE("CommandExecution") ",\"id\":%.*s", STR_ARG(id.span));
    return json_integer(json_get(json_get(rollout_last(arena, event->transcript, mark), "item"), "exit_code"),
                        0) != 0;
}

/* A command's payload has the folder that it runs in, but the project's rules hold outside it too. */
static const char *conversation_folder(struct arena *arena, const struct event *event, struct json meta) {
    const char *first = json_string(arena, json_get(meta, "cwd"));
    if (!is_set(first) || path_within(first, event->folder))
        return event->folder;
    const char *now = or_else(json_string(arena, json_get(turn_settings(arena, event), "cwd")), first);
    return path_within(now, event->folder) ? event->folder : now;
}

bool codex_read_hook(struct arena *arena, const struct paths *paths, struct json payload,
                     struct event *event) {
    struct json found[HOOK_MEMBERS];
    /* A review of a recorded call runs nothing. It must not use up a rule's one block, or book a saving. */
    if (!hook_read(arena, payload, found, event) || json_bool(found[HOOK_REVIEW_ONLY], false))
        return false;
    event->transcript = or_else(json_string(arena, found[HOOK_AGENT_TRANSCRIPT]), event->transcript);
    struct json meta = rollout_meta(arena, event->transcript);
    event->host_version = json_string(arena, json_get(meta, "cli_version"));
    bool watched = json_is(json_get(meta, "source"), "cli") || json_is(json_get(meta, "source"), "vscode");
    event->display = watched ? DISPLAY_TOAST : DISPLAY_NONE;
    event->attended = watched && event->kind != EVENT_TOOL; /* no hook can have the user asked about a call */
    event->attachments = event->kind == EVENT_PROMPT && str_contains(event->text, "[Image #");

    enum tool_kind tool = tool_form_of(codex_host.tools, str_from(event->call.name), event->call.input)->kind;
    if (tool == TOOL_COMMAND)
        event->folder = conversation_folder(arena, event, meta);
    if (tool == TOOL_COMMAND && event->kind == EVENT_TOOL_DONE)
        event->call.failed = call_failed(arena, event, found[HOOK_CALL]);
    bool spawns = tool == TOOL_AGENT && event->kind == EVENT_TOOL;
    if (spawns || event->kind == EVENT_START || event->kind == EVENT_PROMPT)
        event->models = codex_models(arena, paths, json_string(arena, json_get(meta, "model_provider")),
                                     event->transcript);
    return !spawns || read_agent_call(arena, event);
}

/* Only a call that starts an agent is ever changed, and Codex asks no approval for that. */
void codex_write_hook(struct buf *out, struct json payload, const struct event *event,
                      const struct answer *answer) {
    struct answer possible = *answer;
    if (!codex_model_has_effort(event->models, or_else(answer->model, event->model), answer->effort))
        possible.effort = EFFORT_INHERIT;
    hook_write(out, &(struct hook_dialect){EFFORT_KEY, .must_allow = true}, payload, event, &possible);
}
