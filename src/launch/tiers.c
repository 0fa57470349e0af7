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
    if (is_set(request.own_model))
        return host_catalogue(arena, &(struct event){.host = host, .lineup = lineup_make(arena, &request)},
                              false);
    const char **offered = ARENA_NEW(arena, const char *, TIER_COUNT + 1);
    struct catalogue catalogue = {host->name, .offered = offered, .agent_tool = host->agent_tool};
    for (enum tier tier = TIER_LIGHT; tier <= TIER_HEAVY; tier++) {
        catalogue.tier_models[tier] = or_else(lineup_tier_choice(arena, &request, tier), NULL);
        if (catalogue.tier_models[tier])
            *offered++ = catalogue.tier_models[tier];
    }
    return catalogue;
}
