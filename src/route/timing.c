#include "route/timing.h"

#include "route/pricing.h"

#include <math.h>

/* The share of what follows that a compaction must save. It climbs steeply near one in eight prompts. */
static double least_gain(const struct situation *s) {
    double allowed = 5 + (double)s->recent_prompts / 8;
    return 0.04 + 0.3 * pow((double)s->recent_compactions / allowed, 6);
}

struct compaction_plan plan_compaction(const struct situation *situation, enum pause pause) {
    struct situation s = *situation;
    if (pause == PAUSE_CACHE_COLD)
        s.cache.model = NULL;
    struct prospects p;
    if (s.policy->compaction != COMPACTION_PLANNED || s.context_tokens < LEAST_COMPACTED_TOKENS ||
        !prospects_of(&s, &p))
        return (struct compaction_plan){0};
    double without = outlook_pause(&p.outlook, p.cached, p.context_tokens, s.verdict.tier);
    double with = outlook_compacted(&p.outlook, p.context_tokens, s.verdict.tier);
    return (struct compaction_plan){without > with * (1 + least_gain(&s)), without - with};
}
