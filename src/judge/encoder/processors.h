#ifndef FAREBOX_JUDGE_ENCODER_PROCESSORS_H
#define FAREBOX_JUDGE_ENCODER_PROCESSORS_H

#include <pthread.h>
#include <stdbool.h>

/** Whether another thread would find an idle processor at this moment, as far as the system tells. */
bool processors_have_spare(void);

/**
 * Moves `thread` off the caller's processor, without pinning it. Linux often queues a new thread behind
 * its creator, most of all in a virtual machine, and leaves it there for longer than a pass takes.
 */
void processors_move_elsewhere(pthread_t thread);

#endif
