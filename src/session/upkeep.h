#ifndef FAREBOX_SESSION_UPKEEP_H
#define FAREBOX_SESSION_UPKEEP_H

#include "session/core.h"

/* Reading that no screen may wait for. It is done after the host has its answer, or by another process. */

/** Asks for all histories to be imported and summed. Unless `at_once`, not within seconds of the last time.
 */
void upkeep_want_import(struct core *core, struct arena *arena, bool at_once);

/** Whether such an import is wanted or running. */
bool upkeep_is_importing(struct core *core, struct arena *arena);

/** Call it after each of an adapter's events has been answered and journalled. */
void upkeep_after(struct core *core, struct arena *arena, const struct event *event);

#endif
