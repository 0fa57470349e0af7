#include "session/session.h"

#include "base/clock.h"
#include "money/price.h"
#include "route/lineup.h"
#include "session/exchange.h"
#include "session/originals.h"

/* /clear starts another conversation, but the host's model and effort stay as the user left them. */
static void carry_over(struct exchange *x) {
    struct state cleared;
    struct error ignored;
    if (state_open(x->arena, x->core->paths.sessions, x->event->host->name, x->event->cleared_session,
                   &cleared, &ignored) < 0)
        return;
    const struct conversation *old = &cleared.conversation;
    struct conversation *c = x->conversation;
    c->own_model = old->own_model;
    c->restored_model = old->restored_model;
    c->started = old->started;
    c->model_pinned = old->model_pinned;
    c->effort_pinned = old->effort_pinned;
    c->launch_pin_lifted = old->launch_pin_lifted;
    c->deferred_tools = old->deferred_tools; /* so that the front of the cache stays warm */
    c->draft = old->draft;
    cleared.conversation.draft = (struct draft){0};
    state_close(&cleared, &ignored);
}

static void on_start(struct exchange *x) {
    const struct event *event = x->event;
    struct conversation *c = x->conversation;
    /* A resumed conversation may have another model, other flags, or no adapter. */
    c->own_model = or_else(event->own_model, NULL);
    c->restored_model = NULL;
    c->usual_effort = EFFORT_INHERIT;
    c->launch_pin_lifted = false;
    /* Resumed with no model named, it is still on one that was chosen for it. */
    struct launch launch = event->host->launch(x->arena, event);
    if (is_set(launch.model) || launch.started > c->started)
        c->started = launch.started;
    c->caught_up = false;
    c->digest_is_current = false;
    c->adapter_prompts = 0;
    c->cold_told_for = 0;
    c->main.waiting = (struct verdict){0};
    lessons_note_prompt(&c->lessons);
    if (!c->main.cache.used_at && event->context_tokens > 0) {
        c->main.cache =
            (struct cache){.tokens = event->context_tokens, .used_at = event->at - event->idle_ms};
        trim_as_origin(x);
    }
    if (is_set(event->cleared_session))
        carry_over(x);
    x->answer.defer = c->deferred_tools;
    prepare_hints(x);
    renew_originals(x);
}

/* Before the first turn, picking a model only sets the conversation's own. */
static void on_model_changed(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (!x->event->by_user)
        return;
    c->restored_model = NULL;
    c->started = NOT_STARTED;
    c->caught_up = true;
    c->model_pinned |= c->main.cache.used_at != 0 || is_set(c->main.turn);
}

static void on_effort_changed(struct exchange *x) {
    if (x->event->effort == EFFORT_INHERIT)
        return;
    x->conversation->effort_pinned = x->event->effort != EFFORT_AUTO;
    x->conversation->usual_effort = EFFORT_INHERIT;
}

static void on_end(struct exchange *x) {
    renew_originals(x);
    if (state_sweep(x->arena, x->core->paths.sessions, x->event->at))
        originals_sweep(x->arena, &x->core->paths, x->event->at);
}

static void (*const handlers[EVENT_KIND_COUNT])(struct exchange *x) = {
    [EVENT_START] = on_start,
    [EVENT_COMPACT] = on_compact,
    [EVENT_COMPACTED] = on_compacted,
    [EVENT_IDLE] = on_idle,
    [EVENT_SEND] = on_send,
    [EVENT_PROMPT] = on_submit,
    [EVENT_PICK] = on_pick,
    [EVENT_SKILLS] = on_skills,
    [EVENT_SPAWN] = on_spawn,
    [EVENT_DISPATCHED] = on_dispatched,
    [EVENT_TOOL] = on_tool,
    [EVENT_TOOL_DONE] = on_tool_done,
    [EVENT_STEP] = on_step,
    [EVENT_USAGE] = on_usage,
    [EVENT_REFUSED] = on_refused,
    [EVENT_STOP] = on_stop,
    [EVENT_REPLY] = on_reply,
    [EVENT_MODEL_CHANGED] = on_model_changed,
    [EVENT_EFFORT_CHANGED] = on_effort_changed,
    [EVENT_END] = on_end,
};

/*
 * A host may run both its adapter and its command hooks, and only one may act. The adapter hears each
 * start and prompt first; a hook that gets one which the adapter has not had takes over until it is back.
 */
static bool should_act(struct conversation *c, const struct event *event) {
    bool own_prompt = event->kind == EVENT_PROMPT && !is_set(event->agent);
    if (!event->from_hook) {
        c->adapter_alive = true;
        c->adapter_draws = event->can_draw;
        c->adapter_started |= event->kind == EVENT_START;
        c->adapter_prompts += own_prompt && json_type(event->results) == JSON_ABSENT;
        return true;
    }
    if (event->kind == EVENT_START) {
        c->adapter_alive = c->adapter_started;
        c->adapter_started = false;
    }
    if (own_prompt) {
        c->adapter_alive = c->adapter_prompts > 0;
        c->adapter_prompts -= c->adapter_alive;
    }
    return !c->adapter_alive || event->kind == EVENT_COMPACTED || event->kind == EVENT_END;
}

static void load_settings(struct exchange *x) {
    struct error err;
    if (settings_load(x->arena, x->core->paths.config, &x->settings, &err) < 0) {
        /* Once for each piece of work that goes unrouted, not for every event of it. */
        if (x->event->kind == EVENT_PROMPT || x->event->kind == EVENT_SPAWN)
            journal_failure(x->journal, "settings", err.message);
        return;
    }
    if (x->settings.picking.is_lean && x->event->host->launch(x->arena, x->event).is_nested)
        x->settings.picking = settings_picking(&x->settings, false);
    x->settings_are_sound = true;
    x->journal->usage_log.path = settings_usage_log(x->arena, &x->settings, &x->core->paths);
    /* Only a conversation's first response can add to their number. */
    if (x->journal->usage_log.path && !x->conversation->last_request.model)
        x->journal->usage_log.retain =
            json_integer(settings_value(&x->settings, JSON_PATH("usage_log", "retain")), 0);
    x->active = !x->conversation->off && settings_on_in(x->arena, &x->settings, x->event->folder);
}

/* Notes the conversation's own model, and puts it in the event where the host has restored another. */
static void settle_own_model(struct exchange *x, struct event *event) {
    struct conversation *c = x->conversation;
    bool restored = !event->from_hook && event->kind != EVENT_START && is_set(c->restored_model) &&
                    model_same(event->own_model, c->restored_model);
    if (restored) {
        event->own_model = c->own_model;
        if ((event->kind == EVENT_STEP || event->kind == EVENT_SPAWN) &&
            model_same(event->model, c->restored_model) && !x->loop->model_named)
            x->answer.own_model = event->model = c->own_model;
    } else if (is_set(event->own_model) && !same_text(event->own_model, c->own_model)) {
        c->own_model = event->own_model;
        c->restored_model = NULL;
        c->usual_effort = EFFORT_INHERIT; /* each model has its own */
    }
    if (event->from_hook && (is_set(event->own_model) || event->kind == EVENT_START))
        c->own_model_at = event->at;
}

/* An adapter sends its models only when it must, and a lineup is of one own model's provider. */
const char *session_lineup(struct arena *arena, const struct event *event, const struct conversation *c,
                           const struct settings *settings) {
    const char *own_model = or_else(event->own_model, c->own_model);
    if (json_type(event->models) != JSON_ARRAY || !is_set(own_model))
        return same_text(own_model, c->own_model) ? c->lineup : NULL;
    return lineup_make(arena, &(struct lineup_request){event->host->name, own_model, event->models,
                                                       &settings->policy, settings->file.root,
                                                       event->host->takes_any_model});
}

/* After the clock is put back, a cache would seem warm, and a tool call under way, until it had caught up. */
static void forget_the_future(int64_t *time, int64_t now) {
    if (*time > now + MINUTE_MS)
        *time = now;
}

static void act(struct exchange *x) {
    struct conversation *c = x->conversation;
    struct event *event = ARENA_NEW(x->arena, struct event, 1);
    *event = *x->event;
    x->event = event;
    event->host_version = c->host_version = or_else(event->host_version, c->host_version);
    load_settings(x);
    event->lineup = c->lineup = session_lineup(x->arena, event, c, &x->settings);

    bool for_agent = is_set(event->agent) || event->kind == EVENT_SPAWN;
    x->catalogue = host_catalogue(x->arena, event, for_agent);
    struct loop agent = is_set(event->agent) ? state_agent(&x->state, event->agent) : (struct loop){0};
    x->loop = for_agent ? &agent : &c->main;
    x->loop->type = or_else(event->spawn.type, x->loop->type);
    x->active &=
        settings_on_for(&x->settings, event->host->name, or_else(x->loop->type, for_agent ? NULL : "main"));
    forget_the_future(&x->loop->cache.used_at, event->at);
    forget_the_future(&c->working_at, event->at);
    sight_extensions(x);
    watch_hints(x);
    tools_hear_request(x);
    settle_own_model(x, event);
    int64_t compacts_at = host_facts(event).compacts_at;
    c->compacts_at = compacts_at ? compacts_at : c->compacts_at;
    ttl_impose(x->settings.coach.ttl, &c->main.cache);
    note_signs_of_work(x);
    handlers[event->kind](x);
    struct error err;
    if (is_set(event->agent) && agent.route && state_save_agent(&x->state, event->agent, &agent, &err) < 0)
        journal_failure(x->journal, "state", err.message);
    x->loop = NULL;

    if (event->from_hook && !c->adapter_alive && (event->kind == EVENT_REPLY || event->kind == EVENT_END))
        x->journal->unseen = event;
}

struct answer session_handle(struct core *core, const struct event *event, struct journal *journal) {
    struct exchange x = {.core = core, .arena = journal->arena, .event = event, .journal = journal};
    struct error err;
    if (state_open(x.arena, core->paths.sessions, event->host->name, event->session, &x.state, &err) < 0) {
        journal_failure(journal, "state", err.message);
        return (struct answer){0};
    }
    x.conversation = &x.state.conversation;
    if (handlers[event->kind] && should_act(x.conversation, event))
        act(&x);
    if (state_close(&x.state, &err) < 0) {
        /* A choice that is not remembered would not hold for the rest of the turn. */
        journal_failure(journal, "state", err.message);
        return (struct answer){0};
    }
    return x.answer;
}

int session_control(struct core *core, struct arena *arena, const struct event *event,
                    enum session_control control, struct session_controls *now, struct error *err) {
    struct state state;
    if (state_open(arena, core->paths.sessions, event->host->name, event->session, &state, err) < 0)
        return -1;
    struct conversation *c = &state.conversation;
    if (control == SESSION_OFF || control == SESSION_ON)
        c->off = control == SESSION_OFF;
    if (control == SESSION_RESUME) {
        c->model_pinned = false;
        c->effort_pinned = false;
        c->launch_pin_lifted = true;
        c->usual_effort = EFFORT_INHERIT;
    }
    bool pinned_at_launch = !c->launch_pin_lifted && event->host->launch(arena, event).effort_set;
    *now = (struct session_controls){c->off, c->model_pinned, c->effort_pinned || pinned_at_launch};
    return state_close(&state, err);
}
