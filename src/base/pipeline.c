#include "base/pipeline.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_HELPERS = 8, JOBS_AHEAD = 512, HELPERS_NICENESS = 10 };

struct pipeline {
    void (*job)(void *context, size_t index);
    void *context;
    size_t count;
    pthread_t helpers[MOST_HELPERS];
    size_t helper_count;
    pthread_mutex_t mutex; /* guards what follows */
    pthread_cond_t changed;
    size_t next;
    size_t awaited;
    bool done[JOBS_AHEAD];
};

/* Called with the mutex held. */
static void run_next(struct pipeline *p) {
    size_t index = p->next++;
    pthread_mutex_unlock(&p->mutex);
    p->job(p->context, index);
    pthread_mutex_lock(&p->mutex);
    p->done[index % JOBS_AHEAD] = true;
    if (index == p->awaited)
        pthread_cond_broadcast(&p->changed);
}

static void *help(void *pipeline) {
    struct pipeline *p = pipeline;
    /* The caller's work cannot be shared, so it goes first. On Linux this sets the thread alone. */
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + HELPERS_NICENESS);
    pthread_mutex_lock(&p->mutex);
    while (p->next < p->count) {
        if (p->next < p->awaited + JOBS_AHEAD)
            run_next(p);
        else
            pthread_cond_wait(&p->changed, &p->mutex);
    }
    pthread_mutex_unlock(&p->mutex);
    return NULL;
}

struct pipeline *pipeline_start(void (*job)(void *context, size_t index), void *context, size_t count) {
    struct pipeline *p = memory_resize(NULL, 1, sizeof(*p));
    *p = (struct pipeline){job, context, count, .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    while (count > 1 && p->helper_count < MOST_HELPERS && p->helper_count < count &&
           (long)p->helper_count < cores && pthread_create(&p->helpers[p->helper_count], NULL, help, p) == 0)
        p->helper_count++;
    return p;
}

bool pipeline_wait(struct pipeline *p, size_t index, int64_t until_ms) {
    struct timespec until = {until_ms / 1000, until_ms % 1000 * 1000000};
    bool *done = &p->done[index % JOBS_AHEAD];
    pthread_mutex_lock(&p->mutex);
    if (!p->helper_count && !until_ms)
        run_next(p);
    for (int late = 0; !*done && !late && p->helper_count;)
        late = until_ms ? pthread_cond_timedwait(&p->changed, &p->mutex, &until)
                        : pthread_cond_wait(&p->changed, &p->mutex);
    bool ready = *done;
    if (ready) {
        *done = false;
        p->awaited = index + 1;
        pthread_cond_broadcast(&p->changed);
    }
    pthread_mutex_unlock(&p->mutex);
    return ready;
}

void pipeline_stop(struct pipeline *pipeline) {
    pthread_mutex_lock(&pipeline->mutex);
    pipeline->count = pipeline->next;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->mutex);
    for (size_t i = 0; i < pipeline->helper_count; i++)
        pthread_join(pipeline->helpers[i], NULL);
    pthread_cond_destroy(&pipeline->changed);
    pthread_mutex_destroy(&pipeline->mutex);
    free(pipeline);
}
