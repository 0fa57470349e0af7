#include "route/timing.h"

#include "route/pricing.h"
#include <stdlib.h>

struct compaction_plan plan_compaction(const struct situation *situation, enum pause pause) {
    struct situation s = *situation;
    if (pause == PAUSE_CACHE_COLD)
        s.cache.model = NULL;
    struct prospects p;
    if (s.policy->compaction != COMPACTION_PLANNED || s.context_tokens < LEAST_COMPACTED_TOKENS || !prospects_of(&s, &p))
        return (struct compaction_plan){0};
    double saving = outlook_pause(&p.outlook, p.cached, p.context_tokens, s.verdict.tier) -
                    outlook_compacted(&p.outlook, p.context_tokens, s.verdict.tier);
    return (struct compaction_plan){saving > 0, saving};
}
