#ifndef FAREBOX_ROUTE_LINEUP_H
#define FAREBOX_ROUTE_LINEUP_H

#include "route/catalogue.h"

/*
 * Most hosts let the user enable any models of any providers. A lineup is what one conversation may use of
 * them: a model for each tier, and the host's prices. It is JSON, and small enough to keep in the state.
 */

struct offer {
    const char *id;   /* PROVIDER/MODEL, or just MODEL in a host with one provider */
    struct json said; /* by the host */
    double rank;      /* see catalogue_rank */
    bool listed;      /* by the user, where the others only come with their provider */
};

struct offers {
    const struct offer *each;
    size_t count;
};

struct lineup_request {
    const char *host;
    const char *own_model;
    struct json models; /* as in docs/protocol.md */
    const struct policy *policy;
    struct json settings; /* config.json */
};

/** The model that the user has given a tier in this host, or NULL. A family's name leaves it to the grades.
 */
const char *lineup_tier_choice(struct arena *arena, const struct lineup_request *request, enum tier tier);

/** Those that work may go to. A subagent's may be of any provider that the user has listed a model of. */
struct offers lineup_offers(struct arena *arena, const struct lineup_request *request, bool for_agents);

const char *lineup_make(struct arena *arena, const struct lineup_request *request);

/** Also puts the host's prices in force, for the whole process. An unset `lineup` has no models. */
struct catalogue lineup_catalogue(struct arena *arena, const char *lineup, bool for_agents);

#endif
