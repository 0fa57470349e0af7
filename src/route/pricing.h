#ifndef FAREBOX_ROUTE_PRICING_H
#define FAREBOX_ROUTE_PRICING_H

#include "route/outlook.h"
#include "route/planner.h"

/** The models that a situation allows, now or later, with the outlook on them. */
struct prospects {
    struct model models[OUTLOOK_MODELS];
    size_t count;
    size_t cached; /* the one whose cache is warm, or NO_CACHE */
    double context_tokens;
    struct outlook outlook;
};

/** False if one of the models has no price. */
bool prospects_of(const struct situation *situation, struct prospects *prospects);

/** Of `least` and the stronger models that the situation allows, and handing the work to a subagent, what
 * will cost least in all. */
struct plan cheapest_plan(const struct situation *situation, struct plan least);

/**
 * Whether effort that is `levels` lower is worth the cache that changing it loses. Adds that move to the
 * plan's options.
 */
bool lower_effort_pays(const struct situation *situation, struct plan *plan, int levels);

#endif
