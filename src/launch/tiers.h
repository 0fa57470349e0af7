#ifndef FAREBOX_LAUNCH_TIERS_H
#define FAREBOX_LAUNCH_TIERS_H

#include "launch/launcher.h"
#include "route/catalogue.h"
#include "settings/paths.h"
#include "settings/settings.h"

/**
 * What a host that is not running would use for each tier: the user's choice there, or else what can be
 * graded of its models. A tier with neither has none.
 */
struct catalogue launch_catalogue(struct arena *arena, const struct paths *paths,
                                  const struct settings *settings, const struct launcher *launcher);

#endif
