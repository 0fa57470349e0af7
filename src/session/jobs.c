#include "session/jobs.h"

#include "base/file.h"
#include "base/process.h"

#include <fcntl.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static const struct {
    const char *name;
    const char *words[2];
} jobs[JOB_COUNT] = {
    [JOB_IMPORT] = {"import", {"cost", "history"}},
    [JOB_SURVEY] = {"survey", {"unused"}},
};

/* The job's process holds this file's lock, and the file's time is when it was started. */
static const char *lock_path(const struct core *core, struct arena *arena, enum job job) {
    return arena_printf(arena, "%s.%s", core->paths.ledger, jobs[job].name);
}

static bool is_wanted(const struct core *core, enum job job) {
    return core->wanted_jobs & 1U << job;
}

void job_want(struct core *core, struct arena *arena, enum job job, bool at_once) {
    enum { REST_SECONDS = 5 };
    struct stat lock;
    if (at_once || stat(lock_path(core, arena, job), &lock) < 0 ||
        llabs(time(NULL) - lock.st_mtime) >= REST_SECONDS)
        core->wanted_jobs |= 1U << job;
}

bool job_is_pending(const struct core *core, struct arena *arena, enum job job) {
    int lock = open(lock_path(core, arena, job), O_RDONLY | O_CLOEXEC);
    bool running = lock >= 0 && file_lock(lock, 0) < 0;
    if (lock >= 0)
        close(lock);
    return running || is_wanted(core, job);
}

static int start(const struct core *core, struct arena *arena, enum job job, struct error *err) {
    int lock = file_open_private(lock_path(core, arena, job), err);
    if (lock < 0)
        return -1;
    int status = 0;
    if (file_lock(lock, 0) == 0) {
        const char *const argv[] = {core->paths.program, jobs[job].words[0], jobs[job].words[1], NULL};
        futimens(lock, NULL);
        status = process_detach(argv, lock, err);
    }
    close(lock);
    return status;
}

int jobs_start(struct core *core, struct arena *arena, struct error *err) {
    int status = 0;
    for (enum job job = 0; job < JOB_COUNT; job++) {
        if (is_wanted(core, job) && start(core, arena, job, err) < 0)
            status = -1;
    }
    core->wanted_jobs = 0;
    return status;
}

int job_exclude(const struct core *core, struct arena *arena, enum job job, struct error *err) {
    int lock = file_open_private(lock_path(core, arena, job), err);
    if (lock < 0 || file_lock(lock, core->ledger_wait_ms) == 0)
        return lock;
    close(lock);
    return fail(err, "your history is being read in the background; try again in a moment");
}
