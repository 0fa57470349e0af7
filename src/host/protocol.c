#include "host/protocol.h"

#include "base/json_write.h"
#include "host/host.h"

static const char *const event_names[EVENT_KIND_COUNT] = {
    [EVENT_START] = "start",
    [EVENT_COMPACT] = "compact",
    [EVENT_COMPACTED] = "compacted",
    [EVENT_IDLE] = "idle",
    [EVENT_SEND] = "send",
    [EVENT_PROMPT] = "prompt",
    [EVENT_PICK] = "pick",
    [EVENT_SKILLS] = "skills",
    [EVENT_SPAWN] = "spawn",
    [EVENT_DISPATCHED] = "dispatched",
    [EVENT_TOOL] = "tool",
    [EVENT_TOOL_DONE] = "tool_done",
    [EVENT_STEP] = "step",
    [EVENT_USAGE] = "usage",
    [EVENT_REFUSED] = "refused",
    [EVENT_STOP] = "stop",
    [EVENT_REPLY] = "reply",
    [EVENT_MODEL_CHANGED] = "model_changed",
    [EVENT_EFFORT_CHANGED] = "effort_changed",
    [EVENT_COMMAND] = "command",
    [EVENT_END] = "end",
};

static const char *const agent_kinds[AGENT_KIND_COUNT] = {"subagent", "fork", "workflow", "teammate"};
static const char *const display_names[DISPLAY_COUNT] = {NULL, "toast", "band"};

// clang-format off
#define MEMBERS(X) \
    X(v) X(event) X(host) X(host_version) X(session) X(folder) X(transcript) \
    X(agent) X(turn) X(step) X(text) X(previous_reply) X(can_ask) X(results) \
    X(own_model) X(cleared_session) X(model) X(effort) X(plan_mode) X(by_user) X(background) \
    X(routed) X(context_tokens) X(idle_ms) X(usage) X(cause) X(kind) X(type) \
    X(attended) X(busy) X(remote) X(attachments) X(display) X(interrupted) X(trigger) X(messages) \
    X(parent) X(description) X(called_model) X(called_effort) X(tools_failed) X(goes_on) X(run) X(outcome) \
    X(tool) X(input) X(output) X(sent_back) X(facts) X(columns) X(can_draw) X(tools) X(listing) \
    X(text_columns) X(models) X(usd) X(at_once) X(as_text) X(failed)
// clang-format on
#define AS_INDEX(name) AT_##name,
#define AS_KEY(name) #name,

enum { MEMBERS(AS_INDEX) MEMBER_COUNT };
static const char *const keys[MEMBER_COUNT] = {MEMBERS(AS_KEY)};

static int check_required(const struct event *event, struct error *err) {
    const char *name = event_names[event->kind];
    if (!is_set(event->session))
        return fail(err, "%s needs \"session\"", name);
    if ((event->kind == EVENT_STEP || event->kind == EVENT_USAGE) && !is_set(event->model))
        return fail(err, "%s needs \"model\"", name);
    if (event->kind == EVENT_STEP && !is_set(event->turn))
        return fail(err, "%s needs \"turn\"", name);
    if ((event->kind == EVENT_SPAWN || event->kind == EVENT_DISPATCHED) && !is_set(event->agent))
        return fail(err, "%s needs \"agent\"", name);
    if (event->kind == EVENT_DISPATCHED && event->run.outcome == OUTCOME_UNKNOWN)
        return fail(err, "%s needs \"outcome\": accepted, finished or failed", name);
    if (event->kind == EVENT_COMPACT && event->trigger == TRIGGER_COUNT)
        return fail(err, "%s needs \"trigger\": asked, host, turn_end, cold, mid_turn or ahead", name);
    if (event->kind == EVENT_COMPACT && event->trigger != TRIGGER_AHEAD &&
        json_type(event->messages) != JSON_ARRAY)
        return fail(err, "%s needs \"messages\", an array", name);
    return 0;
}

int protocol_read(struct arena *arena, struct str line, struct event *event, struct error *err) {
    struct json message;
    struct json m[MEMBER_COUNT];
    if (json_parse(line, &message, err) < 0)
        return -1;
    json_get_all(message, keys, m, MEMBER_COUNT);
    if (json_integer(m[AT_v], 0) != PROTOCOL_VERSION)
        return fail(err, "\"v\" must be %d, the version of the protocol", PROTOCOL_VERSION);
    event->host = host_named(json_string(arena, m[AT_host]), err);
    if (!event->host)
        return -1;
    int kind = json_index(m[AT_event], event_names, EVENT_KIND_COUNT);
    if (kind < 0)
        return fail(err, "unknown event \"%.60s\"", json_string(arena, m[AT_event]));
    int agent_kind = json_index(m[AT_kind], agent_kinds, AGENT_KIND_COUNT);
    int display = json_index(m[AT_display], display_names, DISPLAY_COUNT);
    int trigger = json_index(m[AT_trigger], trigger_names, TRIGGER_COUNT);
    int outcome = json_index(m[AT_outcome], run_outcome_names, OUTCOME_COUNT);

    event->kind = (enum event_kind)kind;
    event->host_version = json_string(arena, m[AT_host_version]);
    event->session = json_string(arena, m[AT_session]);
    event->folder = json_string(arena, m[AT_folder]);
    event->transcript = json_string(arena, m[AT_transcript]);
    event->agent = json_string(arena, m[AT_agent]);
    event->turn = json_string(arena, m[AT_turn]);
    event->step = json_integer(m[AT_step], 0);
    event->text = json_text(arena, m[AT_text]);
    event->previous_reply = json_text(arena, m[AT_previous_reply]);
    event->can_ask = json_bool(m[AT_can_ask], false);
    event->results = m[AT_results];
    event->own_model = json_string(arena, m[AT_own_model]);
    event->cleared_session = json_string(arena, m[AT_cleared_session]);
    event->model = json_string(arena, m[AT_model]);
    event->effort = effort_from_json(m[AT_effort]);
    event->effort_is_least =
        event->kind == EVENT_STEP &&
        (json_is(m[AT_effort], "off") || json_is(m[AT_effort], "none") || json_is(m[AT_effort], "minimal"));
    event->plan_mode = json_bool(m[AT_plan_mode], false);
    event->by_user = json_bool(m[AT_by_user], false);
    event->background = json_bool(m[AT_background], false);
    event->goes_on = json_bool(m[AT_goes_on], false);
    event->tools_failed = json_bool(m[AT_tools_failed], false);
    event->routed = json_bool(m[AT_routed], false);
    event->context_tokens = json_integer(m[AT_context_tokens], 0);
    event->idle_ms = json_integer(m[AT_idle_ms], 0);
    event->usage = usage_from_json(m[AT_usage]);
    event->cause = json_string(arena, m[AT_cause]);
    event->attended = json_bool(m[AT_attended], false);
    event->busy = json_bool(m[AT_busy], false);
    event->remote = json_bool(m[AT_remote], false);
    event->attachments = json_bool(m[AT_attachments], false);
    event->display = display < 0 ? DISPLAY_NONE : (enum display)display;
    event->interrupted = json_bool(m[AT_interrupted], false);
    event->trigger = trigger < 0 ? TRIGGER_COUNT : (enum trigger)trigger;
    event->call = (struct tool_call){json_string(arena, m[AT_tool]), m[AT_input], .folder = event->folder};
    event->call.output = m[AT_output];
    event->call.failed = json_bool(m[AT_failed], false);
    event->models = m[AT_models];
    event->usd = json_number(m[AT_usd], 0);
    event->at_once = json_bool(m[AT_at_once], false);
    event->as_text = json_bool(m[AT_as_text], false);
    event->sent_back = json_bool(m[AT_sent_back], false);
    event->facts = m[AT_facts];
    event->columns = json_integer(m[AT_columns], 0);
    event->text_columns = json_integer(m[AT_text_columns], 0);
    event->can_draw = json_bool(m[AT_can_draw], false);
    event->messages = m[AT_messages];
    event->tools = m[AT_tools];
    event->listing = json_text(arena, m[AT_listing]);
    event->run.id = json_string(arena, m[AT_run]);
    event->run.outcome = outcome < 0 ? OUTCOME_UNKNOWN : (enum run_outcome)outcome;
    event->spawn = (struct spawn){
        .kind = agent_kind < 0 ? AGENT_SUBAGENT : (enum agent_kind)agent_kind,
        .type = json_string(arena, m[AT_type]),
        .parent = json_string(arena, m[AT_parent]),
        .description = json_text(arena, m[AT_description]),
        .called_model = json_string(arena, m[AT_called_model]),
        .called_effort = effort_from_json(m[AT_called_effort]),
    };
    return check_required(event, err);
}

void protocol_write(struct buf *out, const struct answer *answer) {
    json_put_nonempty(out, "model", answer->model);
    json_put_nonempty(out, "effort", effort_level_name(answer->effort));
    json_put_nonempty(out, "own_model", answer->own_model);
    if (answer->ask)
        json_put_raw(out, "ask", str_from(answer->ask));
    json_put_nonempty(out, "context", answer->context);
    if (answer->pick)
        json_put_bool(out, "pick", true);
    if (answer->defer)
        json_put_raw(out, "defer", str_from(answer->defer));
    json_put_nonempty(out, "listing", answer->listing);
    json_put_nonempty(out, "notice", answer->notice);
    json_put_nonempty(out, "toast", answer->toast);
    json_put_nonempty(out, "deny", answer->deny);
    json_put_nonempty(out, "confirm", answer->confirm);
    if (answer->messages)
        json_put_raw(out, "messages", str_from(answer->messages));
    json_put_nonempty(out, "summary", answer->summary);
    json_put_nonempty(out, "skip", answer->skip);
    json_put_nonempty(out, "compact", answer->compact);
    json_put_nonempty(out, "hold", answer->hold);
    if (answer->refill)
        json_put_bool(out, "refill", true);
    if (answer->wake_ms)
        json_put_integer(out, "wake_ms", answer->wake_ms);
}
