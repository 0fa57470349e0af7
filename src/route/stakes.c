#include "route/stakes.h"

#include "money/forecast.h"

#include <math.h>

static bool is_delegating(const struct policy *policy, const char *route) {
    return same_text(route, "main") && policy_delegates(policy);
}

bool stakes_depend_on_verdict(const struct policy *policy, const char *route) {
    struct route set = policy_route(policy, route);
    return same_text(set.model, "auto") || set.effort == EFFORT_AUTO || is_delegating(policy, route);
}

static double cost_of_plan(const struct situation *s, double requests) {
    struct plan plan = is_delegating(s->policy, s->route) ? plan_delegation(s) : plan_work(s);
    bool fresh = plan.reason == REASON_DELEGATED;
    return forecast_turn(catalogue_priced_as(s->catalogue, plan.model.id),
                         fresh ? &(struct cache){0} : &s->cache, fresh ? 0 : s->context_tokens, requests,
                         s->now);
}

double stakes_of_knowing(const struct situation *situation, double requests) {
    /* For text that the judge cannot read: the shares of real typed prompts. */
    static const double usual_odds[BUCKET_COUNT] = {0.31, 0.02, 0.50, 0.17};
    static const enum tier tiers[BUCKET_COUNT] = {TIER_LIGHT, TIER_LIGHT, TIER_STANDARD, TIER_HEAVY};
    const double *odds = situation->verdict.confidence > 0 ? situation->verdict.probabilities : usual_odds;
    double unsure = cost_of_plan(situation, requests);
    double stakes = 0;
    for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        struct situation known = *situation;
        known.verdict = (struct verdict){.tier = tiers[bucket], .bucket = bucket};
        known.verdict.probabilities[bucket] = 1;
        double change = fabs(cost_of_plan(&known, requests) - unsure);
        stakes += isnan(change) ? 0 : odds[bucket] * change;
    }
    return stakes;
}
