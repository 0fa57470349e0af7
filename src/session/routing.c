#include "session/exchange.h"

#include "base/clock.h"
#include "money/price.h"
#include "view/decision.h"

static bool is_main(const struct exchange *x) {
    return x->loop == &x->conversation->main;
}

const char *route_name(const struct exchange *x) {
    if (!is_main(x))
        return x->loop->route;
    return x->conversation->plan_mode ? "plan" : "main";
}

static const char *const *refused_models(const struct exchange *x) {
    struct error reported_when_writing;
    struct ledger *ledger = core_ledger(x->core, &reported_when_writing);
    return ledger ? ledger_refused_models(x->arena, ledger, x->event->host->name, x->event->at) : NULL;
}

/* An effort that differs from the host's usual one was set by the user, or by a skill for its turn. */
static bool effort_was_changed(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (!is_main(x) || x->event->effort == EFFORT_INHERIT || x->event->kind == EVENT_USAGE)
        return false;
    if (c->usual_effort == EFFORT_INHERIT)
        c->usual_effort = x->event->effort;
    return x->event->effort != c->usual_effort;
}

struct situation situation_of(struct exchange *x, const struct verdict *verdict) {
    const struct event *event = x->event;
    const struct conversation *c = x->conversation;
    const struct loop *loop = x->loop;
    struct launch launch = event->host->launch(x->arena, event);
    const char *asked = event->kind == EVENT_USAGE ? loop->own_model : event->model;
    const char *own_model = or_else(asked, or_else(c->own_model, launch.model));
    /* A skill or command can name a model for its turn. */
    bool turn_names_model =
        is_main(x) && is_set(asked) && is_set(c->own_model) && !model_same(asked, c->own_model);
    return (struct situation){
        .policy = &x->settings.policy,
        .catalogue = &x->catalogue,
        .route = route_name(x),
        .verdict = *verdict,
        .preference = loop->assignment.preference,
        .own_model = catalogue_model(&x->catalogue, own_model).id,
        .own_effort = event->effort,
        .started = c->started,
        .model_pinned = c->model_pinned && is_main(x),
        .effort_pinned = effort_was_changed(x) || c->effort_pinned || event->effort_is_least ||
                         (launch.effort_set && !c->launch_pin_lifted),
        .model_named = loop->model_named || turn_names_model,
        .effort_named = loop->effort_named,
        .cache = loop->cache,
        .last_effort = loop->plan.effort,
        .effort_loses_cache = effort_loses_cache(x),
        .context_tokens = loop->cache.tokens + loop->compacted_tokens + loop->waiting_tokens,
        .prefix_tokens = c->prefix_tokens,
        .turn_requests = loop->escalation.requests,
        .never_idle = !event->attended || event->from_hook,
        .may_delegate = loop->waiting_delegated,
        .one_turn = !is_main(x),
        .refused = refused_models(x),
        .now = event->at,
    };
}

static void record(struct exchange *x, const struct situation *situation, struct plan plan, bool applied) {
    int64_t judged_earlier_us =
        x->event->kind == EVENT_STEP ? x->loop->waiting_delay_us : x->opinion_delay_us;
    const struct assignment *assignment = &x->loop->assignment;
    struct candidate_models candidates = dispatch_candidates(situation);
    struct decision_entry decision = {
        .route = situation->route,
        .preset = situation->policy->preset,
        .verdict = situation->verdict,
        .own_model = situation->own_model,
        .own_effort = situation->own_effort,
        .plan = plan,
        .trouble = plan.reason == REASON_ESCALATED ? x->loop->escalation.trouble : TROUBLE_NONE,
        .applied = applied,
        .by_hook = x->event->from_hook && !x->event->host->only_hooks,
        .delay_us = judged_earlier_us + clock_ticks_us() - x->event->received_us,
        .task = assignment->hash,
        .candidates = or_else(assignment->candidates, dispatch_candidates_json(x->arena, &candidates, NULL)),
        .doubt = assignment->doubt,
        .run = x->loop->run,
    };
    journal_decision(x->journal, &decision);
    bool is_news = is_set(situation->verdict.judge) || plan.model.request || decision.trouble != TROUBLE_NONE;
    if (applied && x->settings.notices && is_news && plan.reason != REASON_HOST_KEEPS)
        x->answer.notice = decision_notice(x->arena, &decision);
}

void record_block(struct exchange *x, const struct verdict *verdict) {
    struct situation situation = situation_of(x, verdict);
    record(x, &situation, plan_own(&situation, REASON_BLOCKED), true);
    x->answer.notice = NULL;
}

static struct plan plan_turn(struct loop *loop, const struct situation *situation) {
    escalation_begin_turn(&loop->escalation, situation);
    return plan_escalated(&loop->escalation, situation);
}

struct plan foresee_plan(const struct loop *loop, const struct situation *situation) {
    struct loop copy = *loop;
    return plan_turn(&copy, situation);
}

/* Where nothing is routed, the ledger is told what auto would have done, cache and all. */
static void record_shadow(struct exchange *x, struct situation situation) {
    struct policy automatic = settings_preset(x->arena, &x->settings, "auto");
    situation.policy = &automatic;
    if (is_set(situation.cache.model))
        situation.cache.model = or_else(x->loop->shadow_model, situation.cache.model);
    struct plan plan = plan_turn(x->loop, &situation);
    x->loop->shadow_model = plan.model.id;
    record(x, &situation, plan, false);
}

/* Takes the waiting verdict. A turn that nothing was judged for carries on the work before it. */
static void take_up_work(struct loop *loop) {
    if (loop->undecided)
        loop->work = (struct verdict){.tier = TIER_UNSURE};
    else if (loop->waiting.tier != TIER_NONE)
        loop->work = loop->waiting;
    else
        loop->work.judge = NULL;
}

/* A host with only hooks has its models in files, where `doctor` looks for itself. */
static void tell_shortfall(struct exchange *x) {
    if (!is_set(x->catalogue.shortfall) || x->conversation->shortfall_told || x->event->host->only_hooks)
        return;
    x->conversation->shortfall_told = true;
    journal_failure(x->journal, "models", x->catalogue.shortfall);
}

static void decide(struct exchange *x) {
    struct loop *loop = x->loop;
    take_up_work(loop);
    struct situation situation = situation_of(x, &loop->work);
    if (route_inherits(policy_route(situation.policy, situation.route))) {
        if (!policy_delegates(situation.policy))
            record_shadow(x, situation);
        loop->plan = plan_own(&situation, REASON_INHERIT);
        return;
    }
    loop->shadow_model = NULL;
    tell_shortfall(x);
    enum reason unroutable = x->event->host->only_hooks ? REASON_HOST_KEEPS : REASON_HOOKS_ONLY;
    loop->plan =
        x->event->from_hook && is_main(x) ? plan_own(&situation, unroutable) : plan_turn(loop, &situation);
    if (x->event->from_hook && loop->plan.model.request) {
        /* A hook sets the model in the call to the subagent, which can name only an alias. */
        const char *alias = catalogue_alias(&x->catalogue, loop->plan.model.id);
        loop->plan.model =
            alias ? catalogue_model(&x->catalogue, alias) : plan_own(&situation, REASON_ROUTE).model;
    }
    record(x, &situation, loop->plan, true);
}

static void stop_waiting(struct loop *loop) {
    loop->waiting = (struct verdict){0};
    loop->waiting_is_stale = false;
    loop->undecided = false;
    loop->waiting_delegated = false;
    loop->waiting_tokens = 0;
    loop->waiting_delay_us = 0;
}

static void begin_turn(struct exchange *x) {
    struct loop *loop = x->loop;
    loop->turn = x->event->turn;
    loop->own_model = x->event->model;
    loop->mismatch_told = false;
    /* A turn whose first request went by unrouted stays as it began. */
    if (!x->active || x->event->step > 0) {
        loop->plan = (struct plan){0};
        loop->work = loop->waiting;
    } else if (loop->plan.reason != REASON_FORK) {
        decide(x);
    }
    stop_waiting(loop);
}

static void continue_turn(struct exchange *x) {
    struct loop *loop = x->loop;
    loop->waiting_is_stale = loop->waiting.tier != TIER_NONE;
    struct situation situation;
    if (watch_for_trouble(x, &situation))
        record(x, &situation, loop->plan, true);
}

void on_step(struct exchange *x) {
    const struct event *event = x->event;
    struct loop *loop = x->loop;
    if (!is_main(x) && !loop->route)
        return;
    if (!same_text(event->turn, loop->turn))
        begin_turn(x);
    else
        continue_turn(x);

    /* Short of trouble, only the user or a context that has outgrown the model changes a turn's plan. */
    struct plan *plan = &loop->plan;
    bool overruled = !x->active || (is_main(x) && x->conversation->model_pinned);
    if (plan->model.request &&
        (overruled || !plan_context_fits(plan->model.id, event->model, loop->cache.tokens)))
        plan->model = (struct model){0};
    if (!x->active || x->conversation->effort_pinned)
        plan->effort = EFFORT_INHERIT;
    x->answer.model = plan->model.request;
    x->answer.effort = plan->effort == event->effort ? EFFORT_INHERIT : plan->effort;
}

void route_without_adapter(struct exchange *x) {
    decide(x);
    stop_waiting(x->loop);
    const struct plan *plan = &x->loop->plan;
    /* Left alone, an agent's subagent would inherit the model that the agent was routed to. */
    bool must_name_own = is_set(x->event->spawn.parent) && !plan->model.request && !x->loop->model_named &&
                         plan->reason != REASON_INHERIT;
    x->answer.model = must_name_own ? catalogue_alias(&x->catalogue, plan->model.id) : plan->model.alias;
    x->answer.effort = plan->effort;
}

void offer_delegation(struct exchange *x) {
    struct loop *loop = x->loop;
    if (loop->waiting.bucket != BUCKET_BULK || x->conversation->plan_mode)
        return;
    struct situation situation = situation_of(x, &loop->waiting);
    situation.may_delegate = true;
    struct model delegate = foresee_plan(loop, &situation).delegate;
    loop->waiting_delegated = delegate.alias != NULL;
    if (loop->waiting_delegated)
        x->answer.context = delegation_instruction(x->arena, &situation, delegate);
}

void route_by_delegation(struct exchange *x, const struct verdict *verdict) {
    struct situation situation = situation_of(x, verdict);
    /* A plan is for the user to approve before any subagent carries it out. */
    struct plan plan =
        x->conversation->plan_mode ? plan_own(&situation, REASON_INLINE) : plan_delegation(&situation);
    if (plan.reason == REASON_DELEGATED)
        x->answer.context = delegation_instruction(x->arena, &situation, plan.model);
    record(x, &situation, plan, true);
    if (x->event->from_hook)
        stop_waiting(x->loop);
}
