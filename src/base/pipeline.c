#include "base/pipeline.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_HELPERS = 8, JOBS_AHEAD = 128 };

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

/* Called with the mutex held. It runs a job if one may start, and otherwise waits for a change. */
static void work_or_wait(struct pipeline *p) {
    if (p->next == p->count || p->next >= p->awaited + JOBS_AHEAD) {
        pthread_cond_wait(&p->changed, &p->mutex);
        return;
    }
    size_t index = p->next++;
    pthread_mutex_unlock(&p->mutex);
    p->job(p->context, index);
    pthread_mutex_lock(&p->mutex);
    p->done[index % JOBS_AHEAD] = true;
    pthread_cond_broadcast(&p->changed);
}

static void *help(void *pipeline) {
    struct pipeline *p = pipeline;
    pthread_mutex_lock(&p->mutex);
    while (p->next < p->count)
        work_or_wait(p);
    pthread_mutex_unlock(&p->mutex);
    return NULL;
}

struct pipeline *pipeline_start(void (*job)(void *context, size_t index), void *context, size_t count) {
    struct pipeline *p = memory_resize(NULL, 1, sizeof(*p));
    *p = (struct pipeline){job, context, count, .mutex = PTHREAD_MUTEX_INITIALIZER,
                           .changed = PTHREAD_COND_INITIALIZER};
    /* The caller works too when it has to wait, but it may spend its time waiting for a disk. */
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
    while (p->helper_count < MOST_HELPERS && p->helper_count + 1 < count && (long)p->helper_count < cores &&
           pthread_create(&p->helpers[p->helper_count], NULL, help, p) == 0)
        p->helper_count++;
    return p;
}

void pipeline_wait(struct pipeline *pipeline, size_t index) {
    pthread_mutex_lock(&pipeline->mutex);
    while (!pipeline->done[index % JOBS_AHEAD])
        work_or_wait(pipeline);
    pipeline->done[index % JOBS_AHEAD] = false;
    pipeline->awaited = index + 1;
    pthread_cond_broadcast(&pipeline->changed);
    pthread_mutex_unlock(&pipeline->mutex);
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
