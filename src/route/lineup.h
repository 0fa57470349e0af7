#ifndef FAREBOX_ROUTE_LINEUP_H
#define FAREBOX_ROUTE_LINEUP_H

#include "route/catalogue.h"

/*
 * Most hosts let the user enable any models of any providers. A lineup is what one conversation may use of
 * them: a model for each tier, and the host's prices. It is JSON, and small enough to keep in the state.
 */

struct lineup_request {
    const char *host;
    const char *own_model;
    struct json models; /* as in docs/protocol.md */
    const struct policy *policy;
    struct json settings; /* config.json */
    bool takes_any_model; /* the host can ask its provider for one that it does not list */
};

/** The model that the user has given a tier in this host, or NULL. */
const char *lineup_tier_choice(struct arena *arena, const struct lineup_request *request, enum tier tier);

/** A subagent may also go to any model that the user has listed or described, whatever its provider. */
const char *lineup_make(struct arena *arena, const struct lineup_request *request);

/** Also puts the host's prices in force, for the whole process. An unset `lineup` has no models. */
struct catalogue lineup_catalogue(struct arena *arena, const char *lineup, bool for_agents);

#endif
