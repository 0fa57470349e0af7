#ifndef FAREBOX_BASE_JOB_H
#define FAREBOX_BASE_JOB_H

#include "base/buf.h"
#include "base/error.h"

/** A program to run in a session of its own, with no input and no terminal. */
struct job {
    const char *const *argv; /* argv[0] is looked for on PATH */
    const char *const *environment;
    int64_t limit_ms;
    size_t kept_bytes; /* of the end of each stream */
    /** Asked many times a second; false ends the job. May be NULL. */
    bool (*may_go_on)(void *context);
    void *context;
};

struct job_stream {
    struct str end;
    size_t dropped_bytes; /* before it */
};

struct job_result {
    enum { JOB_EXITED, JOB_SIGNALLED, JOB_TIMED_OUT, JOB_STOPPED } ending;
    int code; /* the exit status, or the signal */
    struct job_stream output;
    struct job_stream errors;
};

/** Fails only if it cannot start. However it ends, its whole process group does. Any thread may call it. */
int job_run(struct arena *arena, const struct job *job, struct job_result *result, struct error *err);

#endif
