/* routes and draft. */
#include "cli/conversation.h"

#include "base/clock.h"
#include "ledger/reports.h"
#include "session/session.h"
#include "view/routes.h"

/* The routes can be shown where there has been no conversation yet. */
static int read_vitals(struct call *call, struct vitals *vitals) {
    if (call_conversation(call))
        return call_vitals(call, vitals);
    struct settings *settings = ARENA_NEW(call->arena, struct settings, 1);
    if (call_settings(call, settings) < 0)
        return -1;
    *vitals = vitals_of(call->arena, settings, ARENA_NEW(call->arena, struct conversation, 1),
                        &(struct event){EVENT_COMMAND, &claude_host, .at = clock_now_ms()});
    return 0;
}

static bool effort_loses_cache(struct call *call, const struct vitals *v) {
    if (v->conversation->effort_loses_cache || !draft_is_pending(&v->conversation->draft))
        return v->conversation->effort_loses_cache;
    struct error named_by_status;
    struct ledger *ledger = core_ledger(call->core, &named_by_status);
    return ledger && ledger_effort_lost_cache(ledger, v->catalogue.host, v->now);
}

static struct situation next_turn_of(struct call *call, const struct vitals *v,
                                     struct session_controls pins) {
    const struct conversation *c = v->conversation;
    const char *own_model =
        or_else(call->event && !c->restored_model ? call->event->own_model : NULL, c->own_model);
    return (struct situation){
        .policy = &v->settings->policy,
        .catalogue = &v->catalogue,
        .route = c->plan_mode ? "plan" : "main",
        .verdict.tier = TIER_UNSURE,
        .own_model = catalogue_model(&v->catalogue, or_else(own_model, v->model)).id,
        .own_effort = c->usual_effort,
        .model_pinned = pins.model_pinned,
        .effort_pinned = pins.effort_pinned,
        .cache = v->cache,
        .last_effort = c->main.answered_effort,
        .effort_loses_cache = effort_loses_cache(call, v),
        .context_tokens = v->context_tokens,
        .prefix_tokens = c->prefix_tokens,
        .now = v->now,
    };
}

static int read_screen(struct call *call, struct routes_screen *screen) {
    struct vitals *v = &screen->vitals;
    if (read_vitals(call, v) < 0)
        return -1;
    const struct conversation *c = v->conversation;
    struct session_controls controls = {c->off, c->model_pinned, c->effort_pinned};
    if (call->event &&
        session_control(call->core, call->arena, call->event, SESSION_LOOK, &controls, &call->err) < 0)
        return -1;
    screen->next_turn = next_turn_of(call, v, controls);
    screen->on_command = !v->settings->enabled ? "on" : c->off ? "on here" : "on --here";
    screen->prefix = call_prefix(call);
    struct error fault;
    if (draft_policy(call->arena, &c->draft, v->settings, &screen->drafted, &fault) < 0)
        screen->draft_fault = arena_copy(call->arena, str_from(fault.message));
    return 0;
}

static int run_routes(struct call *call) {
    struct routes_screen screen = {0};
    if (read_screen(call, &screen) < 0)
        return COMMAND_FAILED;
    if (call_pane(call, "routes", "Routes", "routes"))
        screen.prefix = NULL;
    routes_screen_view(call->report, &screen);
    return COMMAND_DONE;
}

static int change_route(struct call *call, struct draft *draft, const struct settings *settings) {
    const char **words = call->words;
    if (!route_name_is_valid(str_from(words[1])))
        return fail(&call->err, "unknown route \"%.60s\"; use " ROUTE_NAMES, words[1]);
    const char *part = same_text(words[0], "effort") ? "effort" : "model";
    if (draft_set(call->arena, draft, settings, words[1], part, words[2], &call->err) < 0)
        return -1;
    return words[3] ? draft_set(call->arena, draft, settings, words[1], "effort", words[3], &call->err) : 0;
}

static int pick_preset(struct call *call, struct draft *draft, const struct settings *settings) {
    return draft_pick_preset(call->arena, draft, settings, call->words[1], &call->err);
}

static int end_draft(struct call *call, struct draft *draft, const struct settings *settings) {
    (void)settings;
    bool applies = same_text(call->words[0], "apply");
    if (!draft_is_pending(draft))
        return fail(&call->err, "this conversation has no draft");
    if (applies) {
        struct settings_edit edit = call_edit(call);
        draft_apply(draft, &edit);
        if (settings_commit(&edit) < 0)
            return -1;
    }
    *draft = (struct draft){0};
    call->toast = applies ? "The new routes apply from the next prompt." : "The draft is discarded.";
    return 0;
}

static const struct action {
    const char *name;
    size_t least_words;
    size_t most_words;
    int (*run)(struct call *call, struct draft *draft, const struct settings *settings);
} actions[] = {
    {"set", 3, 4, change_route},   {"model", 3, 3, change_route}, {"effort", 3, 3, change_route},
    {"preset", 2, 2, pick_preset}, {"apply", 1, 1, end_draft},    {"discard", 1, 1, end_draft},
};

static int change_draft(struct call *call) {
    const struct action *action = actions;
    while (action < actions + COUNT(actions) && !same_text(action->name, call->words[0]))
        action++;
    if (action == actions + COUNT(actions) || call->word_count < action->least_words ||
        call->word_count > action->most_words)
        return fail(&call->err,
                    "use `%s draft` with set ROUTE MODEL [EFFORT], model ROUTE MODEL, "
                    "effort ROUTE EFFORT, preset NAME, apply or discard",
                    call_prefix(call));
    struct settings settings;
    struct state state;
    if (call_may_change(call) < 0 || call_settings(call, &settings) < 0 || call_state(call, &state) < 0)
        return -1;
    struct draft draft = state.conversation.draft;
    int status = action->run(call, &draft, &settings);
    if (status == 0)
        state.conversation.draft = draft;
    return state_close(&state, &call->err) < 0 ? -1 : status;
}

static int run_draft(struct call *call) {
    if (call->word_count && change_draft(call) < 0)
        return COMMAND_FAILED;
    if (call->toast) {
        view_flag(call->report, "applied", NULL, same_text(call->words[0], "apply"), call->toast);
        return COMMAND_DONE;
    }
    struct routes_screen screen = {0};
    if (read_screen(call, &screen) < 0)
        return COMMAND_FAILED;
    draft_view(call->report, &screen);
    return COMMAND_DONE;
}

const struct command command_routes = {
    "routes", NULL, "Show the routes, the draft and the settings", run_routes, .place = ANYWHERE,
};

const struct command command_draft = {
    "draft",
    "[set ROUTE MODEL [EFFORT] | preset NAME | apply | discard]",
    "Price a change to the routes before it applies",
    run_draft,
    ANYWHERE,
    .most_words = 4,
};
