#ifndef FAREBOX_HOST_PI_PI_H
#define FAREBOX_HOST_PI_PI_H

#include "history/pi.h"
#include "host/host.h"

/* Pi, with pi-subagents. Its adapter is an extension, in adapters/pi. */

const char *pi_folder(struct arena *arena, const struct paths *paths);

void pi_plan_adapter(struct installation *plan);
void pi_diagnose(struct checkup *checkup);

/** Reads the call as well: all but a single native subagent with a fresh context is left alone. */
struct agent_definition pi_agent_definition(struct arena *arena, const struct paths *paths,
                                            const struct event *spawn);

#endif
