#include "session/exchange.h"

#include "money/price.h"
#include "route/stakes.h"
#include "session/panel.h"

/* The built-in judge needs only a digest of the previous reply; the others need its text. */
static struct inquiry bucket_inquiry(struct exchange *x, const struct subject *subject,
                                     struct finding *finding) {
    struct inquiry inquiry = {*subject, verdict_questions, 1, finding};
    if (x->loop == &x->conversation->main && !subject->previous_reply.len)
        inquiry.subject.previous_reply = recalled(x)->last_reply;
    return inquiry;
}

static struct verdict ask_outside(struct exchange *x, struct panel *panel, const struct subject *subject) {
    struct finding finding;
    struct inquiry inquiry = bucket_inquiry(x, subject, &finding);
    /* Subagents start in parallel, and their hooks must not queue behind this call. */
    state_release(&x->state);
    struct ruling ruling = panel_ask_named(panel, &inquiry);
    state_retake(&x->state);
    return ruling_verdict(&ruling, &finding);
}

static bool opinion_is_worth_it(struct exchange *x, const struct panel *panel, const struct inquiry *inquiry,
                                const struct verdict *verdict) {
    struct situation situation = situation_of(x, verdict);
    if (situation_refuses(&situation, panel->relay->model_id))
        return false;
    if (panel->settings.second_opinion == OPINION_ALWAYS)
        return true;
    situation.context_tokens += usage_tokens_in(x->event->text.len);
    struct usage question = relay_estimate(x->arena, &panel->settings, inquiry);
    return stakes_of_knowing(&situation, verdict->requests) >
           price_request(catalogue_priced_as(&x->catalogue, panel->relay->model_id), &question);
}

/* Returns false if the adapter has yet to ask. */
static bool get_second_opinion(struct exchange *x, struct panel *panel, const struct subject *subject,
                               struct verdict *verdict) {
    enum second_opinion when = panel->settings.second_opinion;
    bool wanted = when == OPINION_ALWAYS || (when == OPINION_UNSURE && verdict->tier == TIER_UNSURE);
    if (!panel->relay || !(wanted || panel->relay->has_results))
        return true;
    struct finding finding;
    struct inquiry inquiry = bucket_inquiry(x, subject, &finding);
    if (!panel->relay->has_results && !opinion_is_worth_it(x, panel, &inquiry, verdict))
        return true;
    struct ruling ruling = panel_ask(panel, JUDGE_HOST, &inquiry);
    x->answer.ask = relay_finish(x->arena, panel->relay);
    x->opinion_delay_us = ruling.bill.delay_us;
    if (ruling.result == PANEL_ANSWERED) {
        /* One small model's word does not send to the lightest tier what the other saw might be hard. */
        bool may_be_hard = verdict->tier >= TIER_HEAVY && verdict->confidence > 0;
        struct verdict first = *verdict;
        *verdict = ruling_verdict(&ruling, &finding);
        verdict->requests = first.requests;
        verdict->correction = first.correction;
        if (may_be_hard && verdict->tier == TIER_LIGHT)
            verdict->tier = TIER_STANDARD;
    }
    return ruling.result != PANEL_PENDING;
}

static struct ruling ask_built_in(struct exchange *x, struct panel *panel, const struct inquiry *inquiry) {
    if (!x->event->from_hook || x->event->kind != EVENT_SPAWN)
        return panel_ask(panel, JUDGE_BUILT_IN, inquiry);
    /* On a busy machine, parallel hooks that took turns to judge would run out of time. */
    state_release(&x->state);
    struct ruling ruling = panel_ask(panel, JUDGE_BUILT_IN, inquiry);
    state_retake(&x->state);
    return ruling;
}

static struct panel panel_of(struct exchange *x) {
    return (struct panel){x->core, x->journal, x->settings.judge, panel_relay(x->arena, x->event),
                          .routing = json_type(x->event->results) == JSON_ABSENT};
}

struct verdict weigh_here(struct exchange *x, const struct subject *subject) {
    struct panel panel = panel_of(x);
    struct finding findings[VERDICT_QUESTION_COUNT];
    struct ruling ruling = ask_built_in(
        x, &panel, &(struct inquiry){*subject, verdict_questions, VERDICT_QUESTION_COUNT, findings});
    return ruling_full_verdict(&ruling, findings);
}

bool weigh(struct exchange *x, const struct subject *subject, struct verdict *verdict) {
    const struct policy *policy = &x->settings.policy;
    struct panel panel = panel_of(x);
    bool steers = stakes_depend_on_verdict(policy, route_name(x));
    bool shadows = route_inherits(policy_route(policy, route_name(x))) && !policy_delegates(policy);
    /* A named judge stands alone: were it a local one, a second opinion would send the text further. */
    if (panel.settings.service && (steers || shadows)) {
        *verdict = ask_outside(x, &panel, subject);
        return true;
    }
    *verdict = weigh_here(x, subject);
    x->loop->undecided = steers && is_set(verdict->judge) && !get_second_opinion(x, &panel, subject, verdict);
    return !x->loop->undecided;
}
