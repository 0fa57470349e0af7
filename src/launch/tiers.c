#include "launch/tiers.h"

#include "host/host.h"
#include "route/lineup.h"

struct catalogue launch_catalogue(struct arena *arena, const struct paths *paths,
                                  const struct settings *settings, const struct launcher *launcher) {
    struct error cannot_happen;
    const struct host *host = host_named(launcher->name, &cannot_happen);
    if (host->catalogue)
        return host->catalogue(NULL);
    struct lineup_request request = {host->name, .policy = &settings->policy,
                                     .settings = settings->file.root};
    if (host->known_models)
        request.models = host->known_models(arena, paths, &request.own_model);
    struct event graded = {.host = host,
                           .lineup = is_set(request.own_model) ? lineup_make(arena, &request) : NULL};
    struct catalogue catalogue = host_catalogue(arena, &graded, false);
    /* The user is taken at their word, as the host says at once if it has no such model. */
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++)
        catalogue.tier_models[tier] =
            or_else(lineup_tier_choice(arena, &request, tier), catalogue.tier_models[tier]);
    return catalogue;
}
