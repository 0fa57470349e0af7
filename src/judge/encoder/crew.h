#ifndef FAREBOX_JUDGE_ENCODER_CREW_H
#define FAREBOX_JUDGE_ENCODER_CREW_H

#include <stddef.h>

/*
 * Threads that share batches of tasks with their caller. Whoever is free takes the next task, so a
 * thread that gets no processor delays nothing. Threads sleep between batches.
 */

enum { CREW_MAX_SIZE = 8 };

/** `worker` is below the crew's size, and no two tasks that run at once have the same. */
typedef void crew_task(void *context, size_t task, size_t worker);

struct crew;

/** A crew of one: the caller. */
struct crew *crew_new(void);
void crew_free(struct crew *crew);

/** Starts threads until the crew has `size` members, or no more will start. Returns its size. */
size_t crew_grow(struct crew *crew, size_t size);

/** Runs tasks 0 to `count` - 1, and returns when all have finished. */
void crew_run(struct crew *crew, crew_task *task, void *context, size_t count);

#endif
