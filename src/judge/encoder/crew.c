#include "judge/encoder/crew.h"

#include "base/clock.h"
#include "base/memory.h"
#include "judge/encoder/processors.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

/* About the cost of sleeping and being woken: a longer wait is not worth a processor. */
enum { SPIN_US = 100 };

struct worker {
    struct crew *crew;
    pthread_t thread;
};

struct crew {
    /* Counts of tasks over the crew's life. They only grow, so a late thread cannot mistake its batch. */
    _Atomic uint64_t posted, claimed, finished;
    atomic_bool closing;

    /* The current batch. It stands still while any of its tasks is claimed and unfinished. */
    crew_task *task;
    void *context;
    uint64_t first;

    pthread_mutex_t mutex;
    pthread_cond_t changed;
    size_t size;
    struct worker workers[CREW_MAX_SIZE]; /* the first stands for the caller */
};

static bool has_news(struct crew *crew) {
    return crew->claimed < crew->posted || crew->closing;
}

static bool is_idle(struct crew *crew) {
    return crew->finished == crew->posted;
}

static void wait_until(struct crew *crew, bool (*is_ready)(struct crew *)) {
    for (int64_t deadline = clock_ticks_us() + SPIN_US; clock_ticks_us() < deadline;)
        if (is_ready(crew))
            return;
    pthread_mutex_lock(&crew->mutex);
    while (!is_ready(crew))
        pthread_cond_wait(&crew->changed, &crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
}

static void wake_sleepers(struct crew *crew) {
    /* Whoever saw the old state while holding the mutex is asleep by the time that it is ours. */
    pthread_mutex_lock(&crew->mutex);
    pthread_mutex_unlock(&crew->mutex);
    pthread_cond_broadcast(&crew->changed);
}

static void take_tasks(struct crew *crew, size_t worker) {
    for (uint64_t next = crew->claimed; next < crew->posted; next = crew->claimed) {
        if (!atomic_compare_exchange_weak(&crew->claimed, &next, next + 1))
            continue;
        crew->task(crew->context, (size_t)(next - crew->first), worker);
        if (++crew->finished == crew->posted && worker != 0)
            wake_sleepers(crew);
    }
}

static void *work(void *argument) {
    struct worker *worker = argument;
    struct crew *crew = worker->crew;
    while (!crew->closing) {
        take_tasks(crew, (size_t)(worker - crew->workers));
        wait_until(crew, has_news);
    }
    return NULL;
}

size_t crew_grow(struct crew *crew, size_t size) {
    assert(size <= CREW_MAX_SIZE);
    if (crew->size >= size)
        return crew->size;
    /* Signals are for the program's own threads. */
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (; crew->size < size; crew->size++) {
        struct worker *worker = &crew->workers[crew->size];
        worker->crew = crew;
        if (pthread_create(&worker->thread, NULL, work, worker) != 0)
            break;
        processors_move_elsewhere(worker->thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return crew->size;
}

struct crew *crew_new(void) {
    struct crew *crew = memory_resize(NULL, 1, sizeof *crew);
    *crew = (struct crew){.size = 1};
    pthread_mutex_init(&crew->mutex, NULL);
    pthread_cond_init(&crew->changed, NULL);
    return crew;
}

void crew_free(struct crew *crew) {
    if (!crew)
        return;
    crew->closing = true;
    wake_sleepers(crew);
    for (size_t i = 1; i < crew->size; i++)
        pthread_join(crew->workers[i].thread, NULL);
    pthread_cond_destroy(&crew->changed);
    pthread_mutex_destroy(&crew->mutex);
    free(crew);
}

void crew_run(struct crew *crew, crew_task *task, void *context, size_t count) {
    crew->task = task;
    crew->context = context;
    crew->first = crew->posted;
    crew->posted += count;
    if (count > 1)
        wake_sleepers(crew);
    take_tasks(crew, 0);
    wait_until(crew, is_idle);
}
