/* What a turn shows as it runs: that the work is harder than judged, or that effort is dear to change. */
#include "session/exchange.h"

#include "ledger/reports.h"
#include "money/rebuild.h"
#include "view/format.h"

bool watch_for_trouble(struct exchange *x, struct situation *situation) {
    struct loop *loop = x->loop;
    if (!x->active || !is_set(loop->plan.model.id) || loop->plan.reason == REASON_FORK)
        return false;
    escalation_note_request(&loop->escalation, x->event->tools_failed);
    if (escalation_trouble(&loop->escalation, &loop->work) == TROUBLE_NONE)
        return false;
    *situation = situation_of(x, &loop->work);
    situation->verdict.judge = NULL; /* the prompt has been counted already */
    return escalation_step_up(&loop->escalation, situation, &loop->plan);
}

bool lost_cache(const struct exchange *x, const char *model, struct rebuild *rebuild) {
    const struct event *event = x->event;
    const struct loop *loop = x->loop;
    struct price price;
    /* Of a resumed conversation, only the transcript's figure may be known. */
    struct usage before = {.cache_read = loop->cached_tokens ? loop->cached_tokens : loop->cache.tokens};
    struct cache_watch watch = {
        .last = {loop->cache.used_at, loop->cache.model, .effort = effort_level_name(loop->answered_effort),
                 .usage = &before},
        .lifetime_ms = loop->cache.lifetime_ms,
    };
    struct watched_request request = {event->at, model, price_find(model, &price) ? &price : NULL,
                                      effort_level_name(event->effort), .usage = &event->usage};
    return is_set(loop->cache.model) && rebuild_find(&watch, &request, rebuild);
}

static bool effort_lost_cache(const struct exchange *x, const char *model, struct rebuild *rebuild) {
    /* A smaller loss costs little, and may have other causes. */
    enum { TELLING_TOKENS = 10000 };
    struct price price;
    /* On the other models a loss is expected, and says nothing about these. */
    return x->event->effort != x->loop->answered_effort && x->loop->cached_tokens &&
           price_find(model, &price) && price.effort_keeps_cache && lost_cache(x, model, rebuild) &&
           rebuild->cause == CAUSE_EFFORT && rebuild->tokens >= TELLING_TOKENS;
}

void watch_effort(struct exchange *x, const char *model) {
    const struct event *event = x->event;
    struct rebuild rebuild;
    if (x->active && !x->conversation->effort_loses_cache && effort_lost_cache(x, model, &rebuild)) {
        x->conversation->effort_loses_cache = true;
        const char *detail = arena_printf(
            x->arena,
            "a change of effort lost %s tokens of the cache, so effort is now held while it is warm",
            format_tokens(x->arena, rebuild.tokens));
        journal_failure(x->journal, EFFORT_FAILURE, detail);
        if (x->settings.notices && policy_route(&x->settings.policy, "main").effort == EFFORT_AUTO)
            x->answer.notice = detail;
    }
    x->loop->answered_effort = event->effort;
    x->loop->cached_tokens = usage_prompt_tokens(&event->usage) - event->usage.input;
}

bool effort_loses_cache(const struct exchange *x) {
    if (x->conversation->effort_loses_cache)
        return true;
    struct error reported_when_writing;
    struct ledger *ledger = core_ledger(x->core, &reported_when_writing);
    return ledger && ledger_effort_lost_cache(ledger, x->event->host->name, x->event->at);
}
