#include "base/job.h"

#include "base/clock.h"
#include "base/process.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MS = 20, GRACE_MS = 1000, READ_SIZE = 64 * 1024, STREAMS = 2 };

struct running {
    pid_t child;
    size_t kept_bytes;
    struct pollfd pipes[STREAMS];
    struct buf texts[STREAMS];
    size_t read_bytes[STREAMS];
};

static int start(const struct job *job, struct running *run, struct error *err) {
    int writing[STREAMS] = {-1, -1};
    int status = 0;
    for (size_t i = 0; i < STREAMS; i++) {
        int ends[2] = {-1, -1};
        if (pipe(ends) < 0)
            status = fail_errno(err, "run", job->argv[0]);
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        run->pipes[i] = (struct pollfd){.fd = ends[0], .events = POLLIN};
        writing[i] = ends[1];
    }
    if (status == 0)
        status = process_start_session(job->argv, job->environment, (int[]){-1, writing[0], writing[1]},
                                       STREAMS + 1, &run->child, err);
    for (size_t i = 0; i < STREAMS; i++)
        close(writing[i]);
    return status;
}

/* Returns whether anything came. */
static bool collect(struct running *run, int wait_ms) {
    if (poll(run->pipes, STREAMS, wait_ms) <= 0)
        return false;
    for (size_t i = 0; i < STREAMS; i++) {
        struct buf *text = &run->texts[i];
        if (!run->pipes[i].revents)
            continue;
        ssize_t got = read(run->pipes[i].fd, buf_reserve(text, READ_SIZE), READ_SIZE);
        if (got <= 0) {
            close(run->pipes[i].fd);
            run->pipes[i].fd = -1;
            continue;
        }
        buf_advance(text, (size_t)got);
        run->read_bytes[i] += (size_t)got;
        if (text->len > run->kept_bytes) {
            memmove(text->ptr, text->ptr + text->len - run->kept_bytes, run->kept_bytes);
            buf_truncate(text, run->kept_bytes);
        }
    }
    return true;
}

/* It is not reaped yet, so that no other group can take its number before that is signalled. */
static bool has_ended(pid_t child) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid != 0;
}

static int64_t ticks_ms(void) {
    return clock_ticks_us() / 1000;
}

/* Returns the status that waitpid gives. */
static int end_group(struct running *run) {
    /* A host that is asked first can end what it has started in other groups. */
    kill(-run->child, SIGTERM);
    for (int64_t until = ticks_ms() + GRACE_MS; !has_ended(run->child) && ticks_ms() < until;)
        collect(run, TICK_MS);
    kill(-run->child, SIGKILL);
    int status = 0;
    waitpid(run->child, &status, 0);
    for (int64_t until = ticks_ms() + GRACE_MS; collect(run, 0) && ticks_ms() < until;)
        continue;
    return status;
}

int job_run(struct arena *arena, const struct job *job, struct job_result *result, struct error *err) {
    struct running run = {.kept_bytes = job->kept_bytes};
    *result = (struct job_result){.ending = JOB_EXITED};
    bool refused = start(job, &run, err) < 0;
    for (int64_t until = ticks_ms() + job->limit_ms;
         !refused && result->ending == JOB_EXITED && !has_ended(run.child);) {
        collect(&run, TICK_MS);
        if (job->may_go_on && !job->may_go_on(job->context))
            result->ending = JOB_STOPPED;
        else if (ticks_ms() >= until)
            result->ending = JOB_TIMED_OUT;
    }
    int status = refused ? 0 : end_group(&run);
    if (result->ending == JOB_EXITED && WIFSIGNALED(status))
        result->ending = JOB_SIGNALLED;
    result->code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    struct job_stream *streams[STREAMS] = {&result->output, &result->errors};
    for (size_t i = 0; i < STREAMS; i++) {
        streams[i]->dropped_bytes = run.read_bytes[i] - run.texts[i].len;
        streams[i]->end = buf_finish_str(&run.texts[i], arena);
        close(run.pipes[i].fd);
    }
    return refused ? -1 : 0;
}
