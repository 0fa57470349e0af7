#include "route/escalation.h"

#include "base/clock.h"

#include <math.h>

enum {
    /* Three failures running reach the limit, and so do five with one success after each. */
    STRAIN_OF_FAILURE = 2,
    STRAIN_LIMIT = 6,
    LONG_TURN_REQUESTS = 30,
    LONG_TURN_FACTOR = 8,
    /* A piece of work is taken to end after this many more prompts, or with a long break. */
    PROMPTS_OF_SAME_WORK = 2,
    BREAK_MS = HOUR_MS,
};

static const double sure_correction = 0.8;

const struct reason_text troubles[TROUBLE_COUNT] = {
    [TROUBLE_CORRECTION] = {"correction", "after your correction"},
    [TROUBLE_FAILING_TOOLS] = {"failing_tools", "after tools kept failing"},
    [TROUBLE_LONG_TURN] = {"long_turn", "after a turn ran far longer than predicted"},
};

static bool is_automatic(const struct situation *s) {
    return same_text(policy_route(s->policy, s->route).model, "auto");
}

/* The lowest tier with a stronger model than `last_model`, or TIER_NONE. */
static enum tier tier_above(const struct situation *s, const char *last_model) {
    if (!is_set(last_model) || !is_automatic(s))
        return TIER_NONE;
    double last = catalogue_rank(s->catalogue, last_model);
    for (enum tier tier = TIER_STANDARD; tier <= TIER_HEAVY; tier++) {
        struct model model = catalogue_tier_model(s->catalogue, s->policy, tier);
        if (!catalogue_serves(s->catalogue, last_model, model) &&
            catalogue_rank(s->catalogue, model.id) > last)
            return tier;
    }
    return TIER_NONE;
}

static struct escalation raised(enum tier floor, enum trouble trouble) {
    return (struct escalation){floor, trouble, .prompts_left = PROMPTS_OF_SAME_WORK};
}

void escalation_begin_turn(struct escalation *escalation, const struct situation *s) {
    const char *last_model = or_else(s->cache.model, escalation->last_model);
    escalation->requests = escalation->strain = 0;
    if (!is_set(s->verdict.judge))
        return;
    if (escalation->prompts_left-- <= 0 || s->now - s->cache.used_at >= BREAK_MS)
        *escalation = (struct escalation){0};
    if (s->verdict.correction < sure_correction)
        return;
    /* Work that has moved up as far as it can, and is still being corrected, is not over. */
    enum tier above = tier_above(s, last_model);
    if (above != TIER_NONE || escalation->floor != TIER_NONE)
        *escalation = raised(above > escalation->floor ? above : escalation->floor, TROUBLE_CORRECTION);
}

void escalation_note_request(struct escalation *escalation, bool tools_failed) {
    escalation->requests++;
    if (tools_failed)
        escalation->strain += STRAIN_OF_FAILURE;
    else if (escalation->strain > 0)
        escalation->strain--;
}

enum trouble escalation_trouble(const struct escalation *escalation, const struct verdict *verdict) {
    if (escalation->strain >= STRAIN_LIMIT)
        return TROUBLE_FAILING_TOOLS;
    double limit = fmax(LONG_TURN_REQUESTS, LONG_TURN_FACTOR * verdict->requests);
    return verdict->requests > 0 && (double)escalation->requests >= limit ? TROUBLE_LONG_TURN : TROUBLE_NONE;
}

bool escalation_step_up(struct escalation *escalation, const struct situation *s, struct plan *plan) {
    enum trouble trouble = escalation_trouble(escalation, &s->verdict);
    if (trouble == TROUBLE_NONE)
        return false;
    escalation->requests = escalation->strain = 0;
    struct escalation higher = raised(tier_above(s, s->cache.model), trouble);
    if (higher.floor == TIER_NONE)
        return false;
    struct plan stronger = plan_escalated(&higher, s);
    if (stronger.reason != REASON_ESCALATED ||
        !(catalogue_rank(s->catalogue, stronger.model.id) > catalogue_rank(s->catalogue, s->cache.model)))
        return false;
    *escalation = higher;
    *plan = stronger;
    return true;
}

static bool reaches(const struct situation *s, const char *model, enum tier tier) {
    enum tier above = tier_above(s, model);
    return above == TIER_NONE || above > tier;
}

struct plan plan_escalated(const struct escalation *escalation, const struct situation *s) {
    bool high_enough = s->verdict.tier == TIER_UNSURE || s->preference.model
                           ? reaches(s, plan_least(s).model.id, escalation->floor)
                           : s->verdict.tier >= escalation->floor;
    if (high_enough || !is_automatic(s))
        return plan_work(s);
    struct situation lifted = *s;
    lifted.verdict.tier = escalation->floor;
    lifted.preference = (struct preference){0};
    struct plan plan = plan_work(&lifted);
    if ((plan.reason == REASON_JUDGED || plan.reason == REASON_HELD || plan.reason == REASON_AHEAD) &&
        reaches(s, plan.model.id, escalation->floor))
        plan.reason = REASON_ESCALATED;
    return plan;
}
