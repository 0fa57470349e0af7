#include "launch/light.h"

#include "base/process.h"
#include "route/planner.h"

#include <stdlib.h>

struct seat light_seat(struct arena *arena, const struct paths *paths, const struct settings *settings,
                       const struct launcher *host) {
    const struct policy *policy = &settings->policy;
    struct situation bulk = {.policy = policy, .verdict = {TIER_LIGHT, .bucket = BUCKET_BULK}};
    bulk.verdict.probabilities[BUCKET_BULK] = 1;
    struct catalogue catalogue = launch_catalogue(arena, paths, settings, host);
    return (struct seat){catalogue_tier_model(&catalogue, policy, TIER_LIGHT).request,
                         effort_level_name(judged_effort(&bulk))};
}

const struct launcher *light_elsewhere(struct arena *arena, const struct policy *policy,
                                       const struct launcher *caller) {
    const struct launcher *host = launcher_of_tier(policy, TIER_LIGHT);
    return host != caller && !getenv(DELEGATED_VARIABLE) && process_find(arena, host->name) ? host : NULL;
}
