#include "route/timing.h"

struct compaction_plan plan_compaction(const struct situation *situation, enum pause pause) {
    int64_t least_tokens = pause == PAUSE_CACHE_COLD ? 80000 : 120000;
    return (struct compaction_plan){.compact = situation->policy->compaction == COMPACTION_PLANNED &&
                                               situation->context_tokens >= least_tokens};
}
