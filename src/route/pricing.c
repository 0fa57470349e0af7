#include "route/pricing.h"

#include "context/compaction.h"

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
    double ceiling = s->policy->ceiling ? catalogue_rank(s->catalogue, s->own_model) : INFINITY;
    for (enum tier tier = TIER_LIGHT; tier < TIER_COUNT; tier++) {
        double floor = ranks[place_of(p, least[tier].model)];
        for (size_t i = 0; least[tier].may_rise && i < p->count; i++) {
            if (ranks[i] >= floor && ranks[i] <= ceiling && plan_may_use(s, p->models[i]))
                o->allowed[tier] |= 1U << i;
        }
    }
    o->lifetime_ms = cache_lifetime_ms(&s->cache);
    o->prefix_tokens = (double)situation_prefix(s);
    o->may_compact = s->policy->compaction == COMPACTION_PLANNED;
    /* The size that a compaction left is not known until the next response. */
    bool just_compacted = s->cache.used_at && !s->cache.tokens;
    double unseen = just_compacted ? (double)compaction_budget(LEAST_COMPACTED_TOKENS) + REREAD_TOKENS : 0;
    p->context_tokens = (double)s->context_tokens + (s->cache.tokens ? 0 : o->prefix_tokens + unseen);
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
    /* The judge's figure is a typical turn's, and the long ones make the mean larger. */
    double requests =
        sqrt(outlook_requests(s->verdict.tier) *
             (s->verdict.requests ? 1.5 * s->verdict.requests : outlook_requests(s->verdict.tier)));
    /* A model that the user chose gives way only to a warm cache. */
    unsigned allowed = p.outlook.allowed[s->verdict.tier == TIER_NONE ? TIER_UNSURE : s->verdict.tier];
    if (least.reason == REASON_ROUTE || is_set(s->policy->tiers[s->verdict.tier].model))
        allowed &= 1U << place_of(&p, least.model) | 1U << p.cached;
    struct plan plan = least;
    for (size_t i = 0; i < p.count; i++) {
        if (allowed >> i & 1)
            add_option(&plan,
                       (struct priced_option){p.models[i].id, outlook_turn(&p.outlook, i, p.cached,
                                                                           p.context_tokens, requests)});
    }
    if (!model_same(plan.options[0].model, least.model.id)) {
        size_t best = place_of(&p, (struct model){.id = plan.options[0].model});
        plan.model = p.models[best];
        plan.reason = best == p.cached ? REASON_HELD : REASON_AHEAD;
    }
    return plan;
}
