#ifndef FAREBOX_ROUTE_CATALOGUE_H
#define FAREBOX_ROUTE_CATALOGUE_H

#include "route/routes.h"

/** A model as a host knows it. */
struct model {
    const char *request; /* how to ask the host for it */
    const char *id;      /* what will answer */
    const char *alias;   /* set when it was named by its alias */
};

enum { MAX_ALIASES = 4 };

/** The models of one host: known by their aliases, or else offered by its adapter (lineup.h). */
struct catalogue {
    const char *host;
    struct model aliases[MAX_ALIASES];
    const char *tier_models[TIER_COUNT];
    unsigned chosen_tiers;      /* a bit for each offered one that the user has set */
    const char *const *offered; /* all that a route or tier may use; NULL ends it. NULL with aliases */
    const char *shortfall;      /* why the tiers are not what the user expects, and the remedy; or NULL */
    const char *agent_tool;     /* that starts a subagent on a named model; NULL if none can */
};

/** The presets name Claude's families, which elsewhere stand for tiers. TIER_NONE for any other name. */
enum tier tier_of_alias(const char *name);

/** `name` is an alias or an id. */
struct model catalogue_model(const struct catalogue *catalogue, const char *name);

/** What a route's `name` stands for; its `id` is NULL if the host does not offer it. */
struct model catalogue_route_model(const struct catalogue *catalogue, const char *name);

/** How to ask again for a model that has answered: by its alias, which a host maps for any provider. */
struct model catalogue_model_again(const struct catalogue *catalogue, const char *id);

struct model catalogue_tier_model(const struct catalogue *catalogue, const struct policy *policy,
                                  enum tier tier);

/** Whether a conversation on `id` already has `model`. An alias stands for any model of its family. */
bool catalogue_serves(const struct catalogue *catalogue, const char *id, struct model model);

/** What a call to a subagent can name it by: its family, or an offered model's id. Or NULL. */
const char *catalogue_alias(const struct catalogue *catalogue, const char *id);

/** `id`, or if the price table lacks it, the newest of its family: for estimates, never for the accounts. */
const char *catalogue_priced_as(const struct catalogue *catalogue, const char *id);

/** A figure that orders models by cost; NAN if neither the model nor its family has a price. */
double catalogue_rank(const struct catalogue *catalogue, const char *id);

#endif
