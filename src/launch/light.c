#include "launch/light.h"

#include "base/process.h"
#include "host/host.h"
#include "route/planner.h"

#include <stdlib.h>

struct seat light_seat(const struct policy *policy, const struct launcher *host) {
    struct situation bulk = {.policy = policy, .verdict = {TIER_LIGHT, .bucket = BUCKET_BULK}};
    bulk.verdict.probabilities[BUCKET_BULK] = 1;
    struct seat seat = {.effort = effort_level_name(judged_effort(&bulk))};
    if (host == &claude_launcher) {
        struct catalogue catalogue = claude_host.catalogue(NULL);
        seat.model = catalogue_tier_model(&catalogue, policy, TIER_LIGHT).request;
    } else if (host == launcher_of_tier(policy, TIER_LIGHT)) {
        seat.model = or_else(policy->tiers[TIER_LIGHT].model, NULL);
    }
    return seat;
}

const struct launcher *light_elsewhere(struct arena *arena, const struct policy *policy,
                                       const struct launcher *caller) {
    const struct launcher *host = launcher_of_tier(policy, TIER_LIGHT);
    return host != caller && !getenv(DELEGATED_VARIABLE) && process_find(arena, host->name) ? host : NULL;
}
