#ifndef FAREBOX_BASE_PIPELINE_H
#define FAREBOX_BASE_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Runs job(context, 0 .. count - 1) on every core, for one caller who takes the results in order. */
struct pipeline;

struct pipeline *pipeline_start(void (*job)(void *context, size_t index), void *context, size_t count);

/** Waits for the next job in order. False if the clock reaches `until_ms` first; 0 is no limit. */
bool pipeline_wait(struct pipeline *p, size_t index, int64_t until_ms);

/** Starts no more jobs, waits for those that are running, and frees it. */
void pipeline_stop(struct pipeline *pipeline);

#endif
