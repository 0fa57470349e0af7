#include "route/planner.h"

#include "money/price.h"
#include "route/pricing.h"

#include <math.h>

enum { ANSWER_ROOM_TOKENS = 32000 };

const struct reason_text reasons[REASON_COUNT] = {
    [REASON_INHERIT] = {"inherit", NULL},
    [REASON_ROUTE] = {"route", "set by the route"},
    [REASON_JUDGED] = {"judged", NULL},
    [REASON_UNSURE] = {"unsure", NULL},
    [REASON_CEILING] = {"ceiling", "the conversation's own model is the ceiling"},
    [REASON_UNPRICED] = {"unpriced", "a model has no known price, so the bill might rise"},
    [REASON_HELD] = {"held", "held: the cache is warm"},
    [REASON_AHEAD] = {"ahead", "the coming turns will probably need it"},
    [REASON_PINNED] = {"pinned", "your choice, until /route resume"},
    [REASON_NAMED] = {"named", "the model was named for it"},
    [REASON_TOO_LARGE] = {"too_large", "the context does not fit the routed model"},
    [REASON_REFUSED] = {"refused", "the routed model was refused"},
    [REASON_FORK] = {"fork", "a fork keeps its parent's"},
    [REASON_DELEGATED] = {"delegated", NULL},
    [REASON_INLINE] = {"inline", NULL},
    [REASON_HOOKS_ONLY] = {"hooks_only", "without the mod only subagents can be routed"},
    [REASON_HOST_KEEPS] = {"host_keeps", "this host lets only subagents be routed"},
    [REASON_ESCALATED] = {"escalated", "escalated"},
    [REASON_HANDED_ON] = {"handed_on", "the cache is warm, so a light subagent gets the work"},
    [REASON_NOT_OFFERED] = {"not_offered", "this provider has no such model enabled"},
    [REASON_DESCRIBED] = {"described", "by your description of it"},
    [REASON_INSTRUCTED] = {"instructed", "by your instructions"},
    [REASON_CHOSEN] = {"chosen", "a judge chose it among your models"},
    [REASON_ORDINARY] = {"ordinary", "ordinary work prefers a light model"},
    [REASON_STYLING] = {"styling", "styling stays on the main model"},
    [REASON_FALLBACK] = {"fallback", "your fallback"},
    [REASON_BLOCKED] = {"blocked", "not started, as no model could be chosen"},
};

const char *const move_names[MOVE_COUNT] = {
    [MOVE_MODEL] = "model",
    [MOVE_EFFORT] = "effort",
    [MOVE_DELEGATION] = "delegation",
};

static int64_t window_of(const char *model) {
    struct price price;
    return price_find(model, &price) && price.window ? price.window : UNKNOWN_WINDOW_TOKENS;
}

bool plan_context_fits(const char *model, const char *own_model, int64_t tokens) {
    int64_t needed = tokens + ANSWER_ROOM_TOKENS;
    if (needed <= UNKNOWN_WINDOW_TOKENS || needed <= window_of(model))
        return true;
    /* The host compacts in time for its own model, and so for any that is as large. */
    struct price own;
    return price_find(own_model, &own) && own.window && window_of(model) >= own.window;
}

struct plan plan_own(const struct situation *situation, enum reason reason) {
    return (struct plan){.model.id = situation->own_model, .reason = reason};
}

bool situation_refuses(const struct situation *situation, const char *model) {
    for (const char *const *refused = situation->refused; refused && *refused; refused++) {
        if (model_same(*refused, model))
            return true;
    }
    return false;
}

struct plan plan_on(const struct situation *s, struct model model, enum reason reason) {
    return model_same(model.id, s->own_model) ? plan_own(s, reason) : (struct plan){model, .reason = reason};
}

double situation_ceiling(const struct situation *s) {
    if (!s->policy->ceiling)
        return INFINITY;
    double own = catalogue_rank(s->catalogue, s->own_model);
    if (s->started == NOT_STARTED)
        return own;
    return fmax(own,
                catalogue_rank(s->catalogue, catalogue_tier_model(s->catalogue, s->policy, TIER_HEAVY).id));
}

static struct plan plan_on_tier(const struct situation *s, enum tier tier, enum reason reason) {
    if (tier == TIER_UNSURE && s->started == STARTED_ON_CHOSEN_MODEL)
        return plan_on_tier(s, TIER_HEAVY, REASON_UNSURE);
    if (!tier_names[tier])
        return plan_own(s, REASON_UNSURE);
    struct model model = catalogue_tier_model(s->catalogue, s->policy, tier);
    if (!is_set(model.id))
        return plan_own(s, REASON_NOT_OFFERED);
    if (catalogue_serves(s->catalogue, s->own_model, model))
        return plan_own(s, reason);
    double rank = catalogue_rank(s->catalogue, model.id);
    double ceiling = situation_ceiling(s);
    if (!is_set(s->own_model) && tier == TIER_LIGHT) /* whatever the own model is, it is no cheaper */
        return plan_on(s, model, reason);
    /* A tier's model without a price is one that the user chose, so it is taken at their word. */
    /* A lineup has seen to the ceiling itself, where the own model has no price. */
    if ((isnan(ceiling) && !s->catalogue->offered) || rank > ceiling)
        return plan_own(s, isnan(ceiling) ? REASON_UNPRICED : REASON_CEILING);
    return plan_on(s, model, reason);
}

static struct plan wanted_model(const struct situation *s, const struct route *route) {
    if (!route->model)
        return plan_own(s, REASON_INHERIT);
    if (s->model_pinned)
        return plan_own(s, REASON_PINNED);
    bool automatic = same_text(route->model, "auto");
    enum tier tier = automatic ? s->verdict.tier : tier_named(route->model);
    if (!automatic && tier == TIER_NONE) {
        struct model named = catalogue_route_model(s->catalogue, route->model);
        return is_set(named.id) ? plan_on(s, named, REASON_ROUTE) : plan_own(s, REASON_NOT_OFFERED);
    }
    if (s->model_named)
        return plan_own(s, REASON_NAMED);
    if (automatic && s->preference.model)
        return plan_on(s, catalogue_model(s->catalogue, s->preference.model), s->preference.reason);
    struct plan plan = plan_on_tier(s, tier, automatic ? REASON_JUDGED : REASON_ROUTE);
    plan.may_rise = plan.reason == REASON_JUDGED || plan.reason == REASON_ROUTE;
    return plan;
}

int64_t situation_prefix(const struct situation *s) {
    enum {
        MOST_TOKENS = 2 * USUAL_PREFIX_TOKENS
    }; /* a resumed conversation's first request has its past too */
    if (!s->prefix_tokens)
        return USUAL_PREFIX_TOKENS;
    return s->prefix_tokens < MOST_TOKENS ? s->prefix_tokens : MOST_TOKENS;
}

/* A cache can still be warm at a provider that the user has left. */
static bool is_offered(const struct situation *s, struct model model) {
    return !s->catalogue->offered || is_set(catalogue_route_model(s->catalogue, model.id).id);
}

bool plan_may_use(const struct situation *s, struct model model) {
    return !model.request || (is_offered(s, model) && !situation_refuses(s, model.id) &&
                              plan_context_fits(model.id, s->own_model, s->context_tokens));
}

struct plan plan_least(const struct situation *s) {
    struct route route = policy_route(s->policy, s->route);
    struct plan plan = wanted_model(s, &route);
    if (plan_may_use(s, plan.model))
        return plan;
    return plan_own(s, situation_refuses(s, plan.model.id) ? REASON_REFUSED : REASON_TOO_LARGE);
}

enum effort judged_effort(const struct situation *s) {
    static const enum effort by_bucket[BUCKET_COUNT] = {
        [BUCKET_TINY] = EFFORT_LOW,
        [BUCKET_BULK] = EFFORT_HIGH,
        [BUCKET_STANDARD] = EFFORT_MEDIUM,
        [BUCKET_HARD] = EFFORT_HIGH,
    };
    if (s->preference.reason == REASON_STYLING)
        return EFFORT_LOW;
    /* The launch's effort was for its first prompt, like its model. */
    if (s->verdict.tier == TIER_UNSURE && s->started == STARTED_ON_CHOSEN_MODEL)
        return EFFORT_MEDIUM;
    if (!tier_names[s->verdict.tier])
        return EFFORT_INHERIT;
    const struct tier_choice *tier = &s->policy->tiers[s->verdict.tier];
    enum effort effort = tier->effort == EFFORT_AUTO ? by_bucket[verdict_work(&s->verdict)] : tier->effort;
    enum effort level = effort == EFFORT_INHERIT ? s->own_effort : effort;
    return level < tier->min_effort ? tier->min_effort : effort;
}

bool effort_change_loses_cache(const struct situation *s, const char *model) {
    struct price price;
    return cache_is_warm_for(&s->cache, model, s->now) &&
           (s->effort_loses_cache || !(price_find(model, &price) && price.effort_keeps_cache));
}

struct plan plan_work(const struct situation *s) {
    struct route route = policy_route(s->policy, s->route);
    struct plan plan = cheapest_plan(s, plan_least(s));
    if (s->effort_pinned || (route.effort == EFFORT_AUTO && s->effort_named))
        return plan;
    plan.effort = route.effort == EFFORT_AUTO ? judged_effort(s) : route.effort;

    enum effort level = plan.effort == EFFORT_INHERIT ? s->own_effort : plan.effort;
    enum effort last = s->last_effort == EFFORT_INHERIT ? s->own_effort : s->last_effort;
    if (route.effort != EFFORT_AUTO || level == last || !effort_change_loses_cache(s, plan.model.id))
        return plan;
    bool holds = level < last
                     ? s->effort_loses_cache || !lower_effort_pays(s, &plan, (int)(last - level))
                     : s->effort_loses_cache && plan.reason != REASON_UNSURE && s->verdict.tier != TIER_HEAVY;
    if (holds) {
        plan.effort = s->last_effort;
        plan.reason = REASON_HELD;
    }
    return plan;
}

struct model delegate_for(const struct situation *s, enum tier tier) {
    /* A call to a subagent can name only an alias. */
    const char *alias = catalogue_alias(s->catalogue, catalogue_tier_model(s->catalogue, s->policy, tier).id);
    struct model model = catalogue_model(s->catalogue, alias);
    return alias && s->catalogue->agent_tool && !catalogue_serves(s->catalogue, s->own_model, model)
               ? model
               : (struct model){0};
}

struct plan plan_delegation(const struct situation *s) {
    if (!tier_names[s->verdict.tier])
        return plan_own(s, REASON_UNSURE);
    /* Starting a subagent costs more than tiny work does, whichever tier caution gave it. */
    enum bucket work = verdict_work(&s->verdict);
    enum tier tier = s->policy->delegate[work];
    if (tier == TIER_NONE || work == BUCKET_TINY || s->verdict.bucket == BUCKET_TINY)
        return plan_own(s, REASON_INLINE);
    if (s->model_pinned)
        return plan_own(s, REASON_PINNED);
    struct model model = delegate_for(s, tier);
    if (!model.alias)
        return plan_own(s, REASON_INLINE);
    if (situation_refuses(s, model.id))
        return plan_own(s, REASON_REFUSED);
    return (struct plan){.model = model, .reason = REASON_DELEGATED};
}

const char *delegation_instruction(struct arena *arena, const struct situation *s, struct model delegate) {
    const char *alias = delegate.alias;
    /* Before its first answer a host may not say what the model is, but the model knows. */
    const char *proviso =
        is_set(s->own_model) ? "" : arena_printf(arena, " Skip all this if you are %s yourself.", alias);
    return arena_printf(
        arena,
        "[farebox] The user's settings delegate this request. Give all of it to one subagent: "
        "call the %s tool with model \"%s\", and a brief that it can finish without this "
        "conversation. Have it write any large result to a file and return the path. Then "
        "tell the user the outcome.%s",
        s->catalogue->agent_tool, alias, proviso);
}
