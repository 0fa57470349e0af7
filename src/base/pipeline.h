#ifndef FAREBOX_BASE_PIPELINE_H
#define FAREBOX_BASE_PIPELINE_H

#include <stddef.h>

/** Runs job(context, 0 .. count - 1) on every core, for one caller who takes the results in order. */
struct pipeline;

struct pipeline *pipeline_start(void (*job)(void *context, size_t index), void *context, size_t count);

/** Returns when job `index` is done. Call it for each in turn: jobs run only so far ahead of it. */
void pipeline_wait(struct pipeline *pipeline, size_t index);

/** Starts no more jobs, waits for those that are running, and frees it. */
void pipeline_stop(struct pipeline *pipeline);

#endif
