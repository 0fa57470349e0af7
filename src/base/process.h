#ifndef FAREBOX_BASE_PROCESS_H
#define FAREBOX_BASE_PROCESS_H

#include "base/buf.h"
#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

/** The real path of the running program, or "" if the system will not say. */
const char *process_own_path(struct arena *arena);

/** The arguments of another process of this user, each followed by a NUL; empty if unknown. */
struct str process_arguments(struct arena *arena, pid_t pid);

/** The path of `program` on PATH, or NULL. */
const char *process_find(struct arena *arena, const char *program);

/** Runs argv[0] with no input and appends its output. Fails if it fails or outlasts `limit_ms`. */
int process_output(const char *const *argv, int limit_ms, struct buf *out, struct error *err);

/** Runs argv[0], from PATH, on `input` and appends all its output. A failure quotes its first complaint. */
int process_filter(const char *const *argv, struct str input, struct buf *out, struct error *err);

/**
 * Starts the same, and returns a pipe with its output. The caller closes that, reaps `child`, and closes
 * `errors`, a file with its complaints, which may be set even after a failure.
 */
int process_start(const char *const *argv, struct str input, FILE **errors, pid_t *child, struct error *err);

/**
 * Starts argv[0], from PATH, as the leader of a new session, with no signal blocked. Its descriptor `i` is
 * fds[i], or /dev/null for -1. Any thread may call it.
 */
int process_start_session(const char *const *argv, const char *const *environment, const int *fds,
                          int fd_count, pid_t *child, struct error *err);

/** Starts argv[0] to run on alone, with no input or output. It inherits the descriptor `kept`, if not -1. */
int process_detach(const char *const *argv, int kept, struct error *err);

/** Makes a copy of this process that nobody waits for or hears. Returns 0 in the copy, 1 here, or -1. */
int process_fork_detached(void);

#endif
