#ifndef FAREBOX_LAUNCH_LIGHT_H
#define FAREBOX_LAUNCH_LIGHT_H

#include "launch/tiers.h"

/* The light tier as a stronger one's worker: a subagent on the same host, or a run of another. */

/** Set for a delegated run and all under it, so that the work is not handed on again. */
#define DELEGATED_VARIABLE "FAREBOX_DELEGATED"

enum { USUAL_DELEGATION_S = 600, LONGEST_DELEGATION_S = 3600 };

/** The light tier for bulk work on `host`. Its model is unset if the settings give it none there. */
struct seat light_seat(struct arena *arena, const struct paths *paths, const struct settings *settings,
                       const struct launcher *host);

/** The light tier's host, if `caller` can hand work to it; NULL if not. */
const struct launcher *light_elsewhere(struct arena *arena, const struct policy *policy,
                                       const struct launcher *caller);

#endif
