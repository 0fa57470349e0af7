#include "replay/simulation.h"

#include "base/clock.h"
#include "context/compaction.h"
#include "money/forecast.h"
#include "route/escalation.h"
#include "route/timing.h"

#include <math.h>

/* One strand, as it was and as it would have been. */
struct playing {
    struct simulation *simulation;
    struct situation situation; /* with the cache that there would have been */
    struct cache recorded;
    int64_t removed_tokens;        /* by which the context is smaller than the recorded one */
    const struct happening *start; /* of a turn that has had no request yet */
    int64_t compacted_tokens;      /* that a compaction left, until a response measures it */
    int64_t retry_after;           /* that many prompts, since a compaction came to nothing */
    struct plan plan;
    struct escalation escalation;
    bool is_agent;
};

double recorded_usd(const struct happening *response) {
    return price_request(response->model, &response->usage);
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

/* Turns are in order of time, and an agent belongs to the one that it started in. */
static struct replayed_turn *turn_at(const struct simulation *simulation, int64_t at) {
    struct replayed_turn *turns = BUF_ITEMS(&simulation->turns, struct replayed_turn);
    size_t count = BUF_COUNT(&simulation->turns, struct replayed_turn);
    while (count > 1 && turns[count - 1].at > at)
        count--;
    return count ? &turns[count - 1] : NULL;
}

static bool compaction_pays(struct playing *p, enum pause pause) {
    struct situation *s = &p->situation;
    const struct simulation *simulation = p->simulation;
    if (p->is_agent || simulation->prompts < p->retry_after)
        return false;
    s->turn_requests = p->escalation.requests;
    s->recent_prompts = least(simulation->prompts, RECENT_PROMPTS);
    s->recent_compactions = simulation->recent_total;
    s->now = s->cache.used_at;
    s->context_tokens = s->cache.tokens;
    return compaction_is_due(s, pause);
}

static bool compact_before(struct playing *p, const struct happening *next) {
    struct situation *s = &p->situation;
    struct simulation *simulation = p->simulation;
    double share = simulation->compact ? simulation->compact(simulation->context, next) : 1;
    if (isnan(share)) {
        p->retry_after = simulation->prompts + PROMPTS_BEFORE_RETRY;
        return false;
    }
    int64_t prefix = situation_prefix(s);
    p->compacted_tokens = prefix + (int64_t)(share * (double)compaction_budget(s->cache.tokens - prefix));
    p->removed_tokens += s->cache.tokens - p->compacted_tokens - REREAD_TOKENS;
    cache_note_compaction(&s->cache, s->now);
    simulation->recent[simulation->prompts % RECENT_PROMPTS]++;
    simulation->recent_total++;
    return true;
}

/* The choice is made when the last turn ends, and again if the cache expires: before the prompt is known. */
static bool compact_in_pause(struct playing *p, int64_t until) {
    bool goes_cold = !cache_is_warm(&p->situation.cache, until);
    return (compaction_pays(p, PAUSE_TURN_ENDED) || (goes_cold && compaction_pays(p, PAUSE_CACHE_COLD))) &&
           compact_before(p, p->start);
}

static void begin_turn(struct playing *p, const struct happening *response) {
    struct simulation *simulation = p->simulation;
    const struct scenario *scenario = simulation->scenario;
    struct situation *s = &p->situation;
    const struct start *start = p->start ? p->start->start : &(struct start){0};
    bool typed = p->start && p->start->kind == RECORD_PROMPT;
    bool compacted = p->start && s->cache.used_at && compact_in_pause(p, response->at);
    if (start->subject.text.len || s->verdict.tier == TIER_NONE)
        s->verdict = start->subject.text.len ? start->verdict : (struct verdict){.tier = TIER_UNSURE};
    else
        s->verdict.judge = NULL;
    if (typed) {
        s->route = start->plan_mode ? "plan" : "main";
        uint16_t *oldest = &simulation->recent[++simulation->prompts % RECENT_PROMPTS];
        simulation->recent_total -= *oldest;
        *oldest = 0;
    }
    s->own_model = or_else(scenario->model, response->model);
    s->now = response->at;
    s->context_tokens = s->cache.tokens + p->compacted_tokens + usage_tokens_in(start->subject.text.len);
    s->last_effort = p->plan.effort;
    struct situation seen = *s;
    seen.one_turn |= scenario->blind;
    seen.cache.model = scenario->blind ? NULL : s->cache.model;
    escalation_begin_turn(&p->escalation, &seen);
    p->plan = plan_escalated(&p->escalation, &seen);
    p->start = NULL;
    if (p->is_agent || response->at < simulation->since)
        return;
    if (typed || !simulation->turns.len)
        BUF_PUSH(&simulation->turns, struct replayed_turn, typed ? start->id : NULL, response->at,
                 p->plan.model.id, .effort = p->plan.effort);
    turn_at(simulation, INT64_MAX)->compactions += compacted;
}

static void go_on_with_turn(struct playing *p, const struct happening *response) {
    struct situation *s = &p->situation;
    struct replayed_turn *turn = turn_at(p->simulation, INT64_MAX);
    if (compaction_pays(p, PAUSE_MID_TURN) && compact_before(p, response) && turn)
        turn->compactions++;
    s->now = response->at;
    s->context_tokens = s->cache.tokens + p->compacted_tokens;
    escalation_note_request(&p->escalation, response->tools_failed);
    escalation_step_up(&p->escalation, s, &p->plan);
}

/* How much of the recorded context the host left unchanged; where the cache was cold that cannot be seen. */
static int64_t unchanged_tokens(const struct playing *p, const struct happening *response) {
    int64_t context = usage_prompt_tokens(&response->usage);
    bool shown =
        cache_is_warm_for(&p->recorded, response->model, response->at) || context < p->recorded.tokens / 2;
    return shown ? response->usage.cache_read : p->recorded.tokens;
}

static struct usage usage_on(struct playing *p, const struct happening *response, const char *model) {
    const struct cache *cache = &p->situation.cache;
    const struct usage *recorded = &response->usage;
    int64_t context = usage_prompt_tokens(recorded);
    int64_t unchanged = least(unchanged_tokens(p, response), context);
    int64_t prefix = situation_prefix(&p->situation);
    int64_t read =
        unchanged > prefix + p->removed_tokens ? unchanged - p->removed_tokens : least(unchanged, prefix);
    if (!p->recorded.used_at) /* other conversations may have cached the same prefix */
        read = model_same(model, p->situation.own_model) ? recorded->cache_read : 0;
    else if (!cache_is_warm_for(cache, model, response->at))
        read = least(read, cache_readable(cache, model, prefix, response->at));
    /* After the host's own compaction, what we had removed is gone from the recording too. */
    if (context < p->recorded.tokens / 2 || context - p->removed_tokens < prefix)
        p->removed_tokens = 0;
    context -= p->removed_tokens + recorded->input;
    context = context > 0 ? context : 0;
    int64_t lifetime = p->is_agent ? 0 : p->simulation->scenario->lifetime_ms;
    lifetime = lifetime ? lifetime : usage_cache_lifetime_ms(recorded);
    struct usage usage = cache_usage(context, least(read, context), lifetime ? lifetime : cache->lifetime_ms);
    usage.input = recorded->input;
    usage.output = recorded->output;
    usage.web_searches = recorded->web_searches;
    return usage;
}

static double play_response(struct playing *p, const struct happening *response) {
    struct situation *s = &p->situation;
    if (p->start || !p->recorded.used_at)
        begin_turn(p, response);
    else if (!p->simulation->scenario->blind)
        go_on_with_turn(p, response);
    const char *model =
        p->plan.model.request ? p->plan.model.id : or_else(p->simulation->scenario->model, response->model);
    struct usage usage = usage_on(p, response, model);
    if (!p->recorded.used_at)
        s->prefix_tokens = usage_prompt_tokens(&usage);
    cache_note_response(&s->cache, model, &usage, response->at);
    p->compacted_tokens = 0;
    p->escalation.last_model = model;
    cache_note_response(&p->recorded, response->model, &response->usage, response->at);
    return price_request(catalogue_priced_as(s->catalogue, model), &usage);
}

static void play(struct simulation *simulation, const struct strand *strand) {
    struct playing p = {simulation,
                        {&simulation->scenario->policy, simulation->catalogue,
                         strand->is_agent ? "sub:*" : "main", .own_effort = EFFORT_MEDIUM,
                         .one_turn = strand->is_agent},
                        .is_agent = strand->is_agent};
    p.situation.cache.lifetime_ms = simulation->scenario->lifetime_ms;
    for (const struct happening *each = strand->first; each; each = each->next) {
        if (each->start) {
            p.start = start_after(p.start, each);
            continue;
        }
        double usd = isnan(recorded_usd(each)) ? NAN : play_response(&p, each);
        if (isnan(usd) || each->at < simulation->since)
            continue;
        struct replayed_turn *turn = turn_at(simulation, strand->is_agent ? strand->first->at : INT64_MAX);
        if (turn)
            turn->usd += usd;
        simulation->bill.usd += usd;
        simulation->bill.agents_usd += strand->is_agent ? usd : 0;
    }
}

void simulate(struct simulation *simulation, const struct recorded_conversation *conversation) {
    buf_truncate(&simulation->turns, 0);
    for (const struct strand *strand = &conversation->main; strand; strand = strand->next)
        play(simulation, strand);
    struct replayed_bill *bill = &simulation->bill;
    for (size_t i = 0; i < BUF_COUNT(&simulation->turns, struct replayed_turn); i++) {
        const struct replayed_turn *turn = &BUF_ITEMS(&simulation->turns, struct replayed_turn)[i];
        const char *family = catalogue_alias(simulation->catalogue, turn->model);
        bill->turns++;
        bill->compactions += turn->compactions;
        for (size_t j = 0; j < MAX_ALIASES && family; j++)
            bill->turns_by_family[j] += same_text(family, simulation->catalogue->aliases[j].alias);
    }
}
