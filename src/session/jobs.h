#ifndef FAREBOX_SESSION_JOBS_H
#define FAREBOX_SESSION_JOBS_H

#include "session/core.h"

/* Reading that is left to another process, which ends by itself. Only one of each kind runs at a time. */

enum job {
    JOB_IMPORT, /* imports all histories, and sums them */
    JOB_SURVEY, /* searches them for extensions */
    JOB_COUNT,
};

/** Asks for it to start once the host has its answer. Unless `at_once`, not within seconds of the last time.
 */
void job_want(struct core *core, struct arena *arena, enum job job, bool at_once);

/** Whether it is wanted or running. */
bool job_is_pending(const struct core *core, struct arena *arena, enum job job);

/** Starts each that is wanted and not running. */
int jobs_start(struct core *core, struct arena *arena, struct error *err);

/** Waits for it to end, and keeps it from starting until the returned descriptor is closed. */
int job_exclude(const struct core *core, struct arena *arena, enum job job, struct error *err);

#endif
