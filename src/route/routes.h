#ifndef FAREBOX_ROUTE_ROUTES_H
#define FAREBOX_ROUTE_ROUTES_H

#include "base/json.h"
#include "judge/verdict.h"

/** From EFFORT_LOW on they are levels, in rising order. */
enum effort {
    EFFORT_INHERIT,
    EFFORT_AUTO,
    EFFORT_LOW,
    EFFORT_MEDIUM,
    EFFORT_HIGH,
    EFFORT_XHIGH,
    EFFORT_MAX,
    EFFORT_COUNT
};

extern const char *const effort_names[EFFORT_COUNT];

/** EFFORT_INHERIT for anything but the name of an effort. */
enum effort effort_from_json(struct json value);

/** NULL unless `effort` is a level. */
const char *effort_level_name(enum effort effort);

/** Where one kind of work goes. `model` is an alias, an id, a tier, "auto", or NULL to inherit. */
struct route {
    const char *name;
    const char *model;
    enum effort effort;
};

struct tier_choice {
    const char *host;  /* the host that `model` belongs to; unset for any */
    const char *model; /* unset for the host's own pick */
    enum effort effort;
    enum effort min_effort;
};

enum compaction_mode {
    COMPACTION_OFF,     /* the host's own summary */
    COMPACTION_ASKED,   /* verbatim, when the user or the host asks */
    COMPACTION_PLANNED, /* and whenever it pays */
    COMPACTION_MODE_COUNT
};

extern const char *const compaction_mode_names[COMPACTION_MODE_COUNT];

/** What becomes of a subagent for which no model can be chosen. */
enum on_doubt { ON_DOUBT_FALL_BACK, ON_DOUBT_BLOCK, ON_DOUBT_COUNT };

extern const char *const on_doubt_names[ON_DOUBT_COUNT];

/** A preset with the user's changes on top: all that routing is told. */
struct policy {
    const char *preset;
    bool customised;
    struct route *routes;
    size_t route_count;
    enum tier delegate[BUCKET_COUNT]; /* TIER_NONE: the conversation does the work itself */
    struct tier_choice tiers[TIER_COUNT];
    enum compaction_mode compaction;
    bool ceiling; /* a tier never costs more than the conversation's own model */
};

#define ROUTE_NAMES "main, plan, sub:*, sub:TYPE, workflow or teammate"
bool route_name_is_valid(struct str name);

/** Lays `routes`, an object of {model, effort} by route name, over those that the policy has. */
void policy_add_routes(struct arena *arena, struct policy *policy, struct json routes);

/** What the route itself sets. */
struct route policy_own_route(const struct policy *policy, const char *name);

/** Looks up model and effort separately, each up the chain: plan to main, every other to sub:*. */
struct route policy_route(const struct policy *policy, const char *name);

static inline bool route_inherits(struct route route) {
    return !route.model && route.effort == EFFORT_INHERIT;
}

bool route_same_choice(struct route a, struct route b);

/** Whether it is the conversation's own loop that takes the route. */
bool route_is_main_loop(const char *name);

bool policy_delegates(const struct policy *policy);

#endif
