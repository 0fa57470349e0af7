#include "route/quote.h"

#include "route/outlook.h"

static enum effort level_of(const struct situation *s, enum effort effort) {
    if (effort_level_name(effort))
        return effort;
    return effort_level_name(s->own_effort) ? s->own_effort : EFFORT_MEDIUM;
}

static double quote_tier(const struct situation *s, enum tier tier) {
    static const enum bucket buckets[TIER_COUNT] = {
        [TIER_LIGHT] = BUCKET_TINY, [TIER_STANDARD] = BUCKET_STANDARD, [TIER_HEAVY] = BUCKET_HARD};
    bool main_loop = route_is_main_loop(s->route);
    struct situation afresh = {
        s->policy,
        s->catalogue,
        s->route,
        {tier, .bucket = buckets[tier]},
        s->own_model,
        s->own_effort,
        .context_tokens = main_loop ? s->context_tokens : situation_prefix(s),
        .one_turn = true,
        .now = s->now,
    };
    struct plan plan = plan_work(&afresh);
    const char *model = catalogue_priced_as(s->catalogue, plan.model.id);
    struct cache warm = {model, .used_at = s->now, .lifetime_ms = cache_lifetime_ms(&s->cache)};
    return forecast_turn(model, main_loop ? &warm : &afresh.cache, afresh.context_tokens,
                         outlook_requests(tier), s->now) *
           forecast_effort_factor((int)level_of(s, plan.effort) - (int)level_of(s, EFFORT_INHERIT));
}

double quote_work(const struct situation *s) {
    double usd = 0;
    for (enum tier tier = TIER_LIGHT; tier < TIER_COUNT; tier++)
        usd += outlook_share(tier) * quote_tier(s, tier);
    return usd;
}

struct rewrite quote_rewrite(const struct situation *s) {
    if (!cache_is_warm(&s->cache, s->now))
        return (struct rewrite){0};
    struct route route = policy_route(s->policy, s->route);
    struct plan plan = plan_work(s);
    struct rewrite rewrite = {.model = same_text(route.model, "auto") ? s->cache.model : plan.model.id};
    int64_t read = 0;
    if (!model_same(rewrite.model, s->cache.model)) {
        rewrite.kind = REWRITE_FOR_MODEL;
        read = cache_readable(&s->cache, rewrite.model, situation_prefix(s), s->now);
    } else if (route.effort == EFFORT_AUTO || s->effort_pinned ||
               level_of(s, plan.effort) == level_of(s, s->last_effort)) {
        return rewrite;
    } else if (effort_change_loses_cache(s, rewrite.model)) {
        rewrite.kind = REWRITE_FOR_EFFORT;
    } else {
        rewrite.kind = REWRITE_SPARED;
        return rewrite;
    }
    struct usage usage = cache_usage(s->context_tokens, read < s->context_tokens ? read : s->context_tokens,
                                     cache_lifetime_ms(&s->cache));
    rewrite.usd = price_request(catalogue_priced_as(s->catalogue, rewrite.model), &usage);
    return rewrite;
}
