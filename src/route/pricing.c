#include "route/pricing.h"

#include <math.h>

static size_t place_of(struct prospects *p, struct model model) {
    size_t place = 0;
    while (place < p->count && !model_same(p->models[place].id, model.id))
        place++;
    if (place == p->count)
        p->models[p->count++] = model;
    return place;
}

bool prospects_of(const struct situation *s, struct prospects *p) {
    *p = (struct prospects){.cached = NO_CACHE};
    struct outlook *o = &p->outlook;
    struct plan least[TIER_COUNT];
    struct situation later = *s;
    for (enum tier tier = TIER_LIGHT; tier < TIER_COUNT; tier++) {
        later.verdict.tier = tier;
        least[tier] = plan_least(&later);
        o->allowed[tier] = 1U << place_of(p, least[tier].model);
    }
    if (cache_is_warm(&s->cache, s->now))
        p->cached =
            place_of(p, plan_on(s, catalogue_model_again(s->catalogue, s->cache.model), REASON_HELD).model);
    double ranks[OUTLOOK_MODELS];
    for (size_t i = 0; i < p->count; i++) {
        if (!price_find(catalogue_priced_as(s->catalogue, p->models[i].id), &o->prices[i]))
            return false;
        ranks[i] = o->prices[i].rates.output;
    }
    double ceiling = situation_ceiling(s);
    for (enum tier tier = TIER_LIGHT; tier < TIER_COUNT; tier++) {
        double floor = ranks[place_of(p, least[tier].model)];
        for (size_t i = 0; least[tier].may_rise && i < p->count; i++) {
            if (ranks[i] >= floor && ranks[i] <= ceiling && plan_may_use(s, p->models[i]))
                o->allowed[tier] |= 1U << i;
        }
    }
    o->lifetime_ms = cache_lifetime_ms(&s->cache);
    o->prefix_tokens = (double)situation_prefix(s);
    o->may_compact = s->policy->compaction == COMPACTION_PLANNED && !s->never_idle;
    p->context_tokens = (double)s->context_tokens + (s->cache.used_at ? 0 : o->prefix_tokens);
    bool just_compacted = s->cache.used_at && !s->cache.tokens;
    if (just_compacted)
        p->context_tokens = fmax(p->context_tokens, o->prefix_tokens) + REREAD_TOKENS;
    if (!s->one_turn)
        outlook_solve(o);
    return true;
}

static void add_option(struct plan *plan, struct priced_option option) {
    for (size_t i = 0; i < MOST_OPTIONS && option.model; i++) {
        struct priced_option there = plan->options[i];
        if (!there.model || option.usd < there.usd) {
            plan->options[i] = option;
            option = there;
        }
    }
}

/* The judge's figure is a typical turn's, and the long ones make the mean larger. */
static double expected_requests(const struct verdict *verdict) {
    double usual = outlook_requests(verdict->tier);
    return verdict->requests != 0 ? sqrt(usual * 1.5 * verdict->requests) : usual;
}

/* After a short turn elsewhere, the cache that was left is still there to come back to. */
static double worth_of_way_back(const struct situation *s, const struct prospects *p, size_t model) {
    if (p->cached == NO_CACHE || s->verdict.requests <= 0)
        return 0;
    /* A turn's requests are about log-normal around the judge's figure, with a deviation of 1. */
    double is_short = erfc(log(s->verdict.requests / (LOOKBACK_REQUESTS + 0.5)) / M_SQRT2) / 2;
    double context = p->context_tokens + LOOKBACK_REQUESTS * REQUEST_ADDED_TOKENS / 2.0;
    return is_short *
           fmax(0, outlook_rest(&p->outlook, model, context) - outlook_rest(&p->outlook, p->cached, context));
}

static double cost_on(const struct situation *s, const struct prospects *p, size_t model, double requests) {
    double cached = model == p->cached
                        ? p->context_tokens
                        : (double)cache_readable(&s->cache, p->models[model].id, situation_prefix(s), s->now);
    return outlook_turn(&p->outlook, model,
                        (struct coming_turn){p->context_tokens, requests, .cached_tokens = cached}) -
           worth_of_way_back(s, p, model);
}

/* A subagent knows only its brief, which is enough only for mechanical work. */
static struct model possible_delegate(const struct situation *s, const struct prospects *p) {
    bool suits = s->may_delegate && p->cached != NO_CACHE && s->verdict.tier == TIER_LIGHT &&
                 s->verdict.bucket == BUCKET_BULK;
    struct model model = suits ? delegate_for(s, TIER_LIGHT) : (struct model){0};
    return model.alias && !situation_refuses(s, model.id) ? model : (struct model){0};
}

/* The conversation writes a brief and passes on the result, and grows by no more than that. */
static double cost_of_delegating(const struct situation *s, const struct prospects *p,
                                 struct model delegate) {
    enum { BRIEFING_REQUESTS = 3 };
    return cost_on(s, p, p->cached, BRIEFING_REQUESTS) +
           forecast_turn(catalogue_priced_as(s->catalogue, delegate.id), &(struct cache){0},
                         situation_prefix(s) + REREAD_TOKENS, expected_requests(&s->verdict), s->now);
}

struct plan cheapest_plan(const struct situation *s, struct plan least) {
    struct prospects p;
    if (!least.may_rise)
        return least;
    if (!prospects_of(s, &p)) {
        /* What leaving a warm cache would cost is not known. */
        bool holds =
            p.cached != NO_CACHE && model_same(s->cache.model, s->own_model) &&
            !(catalogue_rank(s->catalogue, least.model.id) >= catalogue_rank(s->catalogue, s->own_model));
        return holds ? plan_own(s, REASON_HELD) : least;
    }
    /* A model that the user chose gives way only to a warm cache. */
    unsigned allowed = p.outlook.allowed[s->verdict.tier == TIER_NONE ? TIER_UNSURE : s->verdict.tier];
    if (least.reason == REASON_ROUTE || is_set(s->policy->tiers[s->verdict.tier].model))
        allowed &= 1U << place_of(&p, least.model) | 1U << p.cached;
    struct plan plan = least;
    for (size_t i = 0; i < p.count; i++) {
        if (allowed >> i & 1)
            add_option(&plan, (struct priced_option){
                                  p.models[i].id, .usd = cost_on(s, &p, i, expected_requests(&s->verdict))});
    }
    if (!model_same(plan.options[0].model, least.model.id)) {
        size_t best = place_of(&p, (struct model){.id = plan.options[0].model});
        plan.model = p.models[best];
        plan.reason = best == p.cached ? REASON_HELD : REASON_AHEAD;
    }
    struct model delegate = possible_delegate(s, &p);
    if (delegate.alias && allowed >> p.cached & 1)
        add_option(&plan,
                   (struct priced_option){delegate.id, cost_of_delegating(s, &p, delegate), MOVE_DELEGATION});
    if (plan.options[0].move == MOVE_DELEGATION) {
        plan.model = p.models[p.cached];
        plan.delegate = delegate;
        plan.reason = REASON_HANDED_ON;
    }
    return plan;
}

bool lower_effort_pays(const struct situation *s, struct plan *plan, int levels) {
    const char *model = catalogue_priced_as(s->catalogue, plan->model.id);
    double requests = expected_requests(&s->verdict);
    double warm = forecast_turn(model, &s->cache, s->context_tokens, requests, s->now);
    double cold = forecast_turn(model, &(struct cache){.lifetime_ms = cache_known_lifetime_ms(&s->cache)},
                                s->context_tokens, requests, s->now);
    double dearer_by = cold * forecast_effort_factor(-levels) - warm;
    if (isnan(dearer_by))
        return false;
    if (!plan->options[0].model)
        add_option(plan, (struct priced_option){plan->model.id, .usd = warm});
    add_option(plan, (struct priced_option){plan->model.id, plan->options[0].usd + dearer_by, MOVE_EFFORT});
    return dearer_by < 0;
}
