#ifndef FAREBOX_SESSION_UPKEEP_H
#define FAREBOX_SESSION_UPKEEP_H

#include "session/core.h"

/* Reading that no screen may wait for. It is done after the host has its answer, or by another process. */

/** Call it after each of an adapter's events has been answered and journalled. */
void upkeep_after(struct core *core, struct arena *arena, const struct event *event);

/** The part of that which a command hook does too: following an upgraded package. */
void upkeep_installation(struct core *core, struct arena *arena, const struct event *event);

#endif
