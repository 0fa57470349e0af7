#ifndef FAREBOX_LAUNCH_TRIAL_H
#define FAREBOX_LAUNCH_TRIAL_H

#include "launch/launcher.h"

/** Has the host answer one tiny prompt, which shows that it is logged in. A failure quotes the host. */
int launcher_try(struct arena *arena, const struct launcher *launcher, struct seat seat, struct error *err);

#endif
