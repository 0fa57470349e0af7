#include "session/exchange.h"

#include "base/clock.h"
#include "session/panel.h"

#include <inttypes.h>
#include <math.h>

/* Makes `saved` the digest of `reply`. A missing model is counted when a prompt needs it. */
static bool digest_reply(struct exchange *x, struct str reply, struct saved_reply *saved) {
    struct error err;
    struct builtin *model = judge_model(&x->core->judge, &err);
    uint64_t hash = str_hash(str_tail(reply, JUDGED_REPLY_CHARACTERS));
    if (!model)
        return false;
    if (state_reply(&x->state, saved) && saved->text_hash == hash &&
        saved->digest.model_id == builtin_id(model))
        return true;
    *saved = (struct saved_reply){.text_hash = hash};
    judge_digest(&x->core->judge, reply, &saved->digest, &err);
    if (state_save_reply(&x->state, saved, &err) == 0)
        return true;
    journal_failure(x->journal, "state", err.message);
    return false;
}

void on_reply(struct exchange *x) {
    if (is_set(x->event->agent))
        return;
    if (!handoffs_take_reply(x) && x->event->from_hook)
        on_stop(x);
    struct saved_reply saved;
    struct str reply = str_trim(x->event->text);
    x->conversation->digest_is_current =
        x->active && !x->settings.judge.service && reply.len && digest_reply(x, reply, &saved);
    prepare_hints(x);
    begin_pause(x);
}

/* The previous reply is the adapter's, or the one digested when the turn ended, or the transcript's. */
static void add_previous_reply(struct exchange *x, struct subject *subject, struct saved_reply *saved) {
    struct conversation *c = x->conversation;
    subject->previous_reply = str_trim(x->event->previous_reply);
    if (!subject->previous_reply.len && !c->digest_is_current)
        subject->previous_reply = recalled(x)->last_reply;
    c->digest_is_current = false;
    if (x->settings.judge.service)
        return;
    if (subject->previous_reply.len ? digest_reply(x, subject->previous_reply, saved)
                                    : state_reply(&x->state, saved))
        subject->digest = &saved->digest;
}

struct verdict foresee_verdict(struct exchange *x) {
    struct subject subject = {.text = x->event->host->read_prompt(x->arena, x->event->text).words};
    if (!subject.text.len || x->settings.judge.service)
        return (struct verdict){.tier = TIER_UNSURE};
    struct saved_reply saved;
    add_previous_reply(x, &subject, &saved);
    struct panel panel = {x->core, x->journal, .settings = x->settings.judge};
    struct finding findings[VERDICT_QUESTION_COUNT];
    struct ruling ruling =
        panel_ask(&panel, JUDGE_BUILT_IN,
                  &(struct inquiry){subject, verdict_questions, VERDICT_QUESTION_COUNT, findings});
    return ruling_full_verdict(&ruling, findings);
}

/* Prompts typed while the host is busy start one turn together, and the hardest decides it. */
static void await_turn(struct exchange *x, struct verdict verdict) {
    struct loop *loop = x->loop;
    double correction = fmax(verdict.correction, loop->waiting_is_stale ? 0 : loop->waiting.correction);
    loop->waiting = loop->waiting_is_stale ? verdict : *verdict_higher(&verdict, &loop->waiting);
    loop->waiting.correction = correction;
    loop->waiting_is_stale = false;
    loop->waiting_tokens += usage_tokens_in(x->event->text.len);
    loop->waiting_delay_us = x->opinion_delay_us + clock_ticks_us() - x->event->received_us;
}

static void take_on_task(struct exchange *x) {
    struct str text = x->event->text;
    x->loop->assignment = (struct assignment){
        .hash = text.len ? arena_printf(x->arena, "%016" PRIx64, str_mix(0, text)) : NULL};
}

/* A background result runs at the tier of the work that started it. */
static struct verdict work_behind(const struct exchange *x, const char *task) {
    const struct conversation *c = x->conversation;
    struct verdict verdict = state_agent(&x->state, task).started_by;
    if (verdict.tier == TIER_NONE)
        verdict = *verdict_higher(&c->main.work, &c->background);
    verdict.judge = NULL;
    verdict.correction = 0;
    return verdict;
}

void on_prompt(struct exchange *x) {
    const struct event *event = x->event;
    bool own = !is_set(event->agent);
    struct prompt prompt = event->host->read_prompt(x->arena, event->text);
    if (own) {
        bool is_new = prompt.words.len && json_type(event->results) == JSON_ABSENT;
        x->conversation->prompts += is_new;
        x->conversation->prompt_at = is_new ? event->at : x->conversation->prompt_at;
        x->conversation->plan_mode = event->plan_mode;
        x->conversation->unverified &= !is_new;
        catch_up(x);
        if (!x->active && prompt.words.len)
            coach_prompt(x, 0);
    }
    if (own && prompt.words.len)
        handoffs_hear_prompt(x, prompt.words);
    if (!x->active || (!own && !x->loop->route))
        return;
    if (prompt.words.len == 0) {
        if (own && is_set(prompt.finished_task) && !event->from_hook)
            await_turn(x, work_behind(x, prompt.finished_task));
        return;
    }
    take_on_task(x);
    struct subject subject = {.text = prompt.words};
    struct saved_reply saved;
    if (own)
        add_previous_reply(x, &subject, &saved);
    struct verdict verdict;
    if (!weigh(x, &subject, &verdict))
        return;
    await_turn(x, verdict);
    if (own)
        coach_prompt(x, verdict.correction);
    if (own && policy_delegates(&x->settings.policy))
        route_by_delegation(x, &verdict);
    else if (event->from_hook)
        route_without_adapter(x);
    else if (own)
        offer_delegation(x);
}

static const char *route_of(struct arena *arena, const struct spawn *spawn) {
    if (spawn->kind == AGENT_WORKFLOW)
        return "workflow";
    if (spawn->kind == AGENT_TEAMMATE)
        return "teammate";
    return spawn->kind == AGENT_FORK ? "fork" : arena_printf(arena, "sub:%s", spawn->type);
}

void on_spawn(struct exchange *x) {
    const struct event *event = x->event;
    const struct spawn *spawn = &event->spawn;
    if (!x->active || (event->from_hook && !spawn->has_history && !spawn->is_sealed && send_brief_back(x)))
        return;
    if (event->from_hook)
        catch_up(x);
    struct loop parent =
        is_set(spawn->parent) ? state_agent(&x->state, spawn->parent) : x->conversation->main;
    x->loop->route = route_of(x->arena, spawn);
    x->loop->started_by = is_set(spawn->parent) ? parent.started_by : parent.work;
    if (spawn->kind == AGENT_FORK) {
        x->loop->plan = parent.plan;
        x->loop->plan.reason = REASON_FORK;
        x->loop->cache = parent.cache;
        return;
    }
    if (spawn->has_history)
        x->loop->cache = parent.cache;
    struct agent_definition definition = {0};
    if (event->host->agent_definition)
        definition = event->host->agent_definition(x->arena, &x->core->paths, event);
    if (definition.left_alone) {
        x->loop->route = NULL;
        return;
    }
    x->loop->model_named =
        definition.names_model || (is_set(spawn->called_model) && !same_text(spawn->called_model, "inherit"));
    x->loop->own_model = event->at_once ? event->model : x->loop->own_model; /* as no step will say it */
    x->loop->effort_named = definition.names_effort || spawn->called_effort != EFFORT_INHERIT;

    struct subject brief = {brief_text(x->arena, spawn->description, event->text), .is_brief = true};
    struct verdict verdict = {.tier = TIER_UNSURE};
    /* A part of some work is no harder than the whole. */
    if (spawn->is_sealed && x->loop->started_by.tier != TIER_NONE)
        verdict = x->loop->started_by;
    take_on_task(x);
    if (event->text.len && !(dispatch_applies(x) ? dispatch : weigh)(x, &brief, &verdict))
        return;
    await_turn(x, verdict);
    if (event->from_hook || event->at_once)
        route_without_adapter(x);
}
