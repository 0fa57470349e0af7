#include "base/process.h"

#include "base/clock.h"
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __APPLE__
#include <mach-o/dyld.h>
#include <sys/sysctl.h>

extern char **environ;

const char *process_own_path(struct arena *arena) {
    char path[PATH_MAX];
    char resolved[PATH_MAX];
    uint32_t size = sizeof(path);
    bool found = _NSGetExecutablePath(path, &size) == 0 && realpath(path, resolved);
    return found ? arena_copy(arena, str_from(resolved)) : "";
}

/* The kernel gives the count, the program's path, padding, the arguments and the environment. */
struct str process_arguments(struct arena *arena, pid_t pid) {
    int name[] = {CTL_KERN, KERN_PROCARGS2, pid};
    size_t size = 0;
    int count = 0;
    if (sysctl(name, 3, NULL, &size, NULL, 0) < 0)
        return (struct str){0};
    char *bytes = ARENA_NEW(arena, char, size);
    if (sysctl(name, 3, bytes, &size, NULL, 0) < 0 || size < sizeof(count))
        return (struct str){0};
    memcpy(&count, bytes, sizeof(count));
    struct str rest = str_skip((struct str){bytes, size}, sizeof(count));
    str_cut(&rest, '\0');
    while (rest.len && rest.ptr[0] == '\0')
        rest = str_skip(rest, 1);
    struct str all = rest;
    while (count-- > 0)
        str_cut(&rest, '\0');
    return str_slice(all, 0, all.len - rest.len);
}
#else
const char *process_own_path(struct arena *arena) {
    char path[PATH_MAX];
    ssize_t len = readlink("/proc/self/exe", path, sizeof(path));
    return len > 0 ? arena_copy(arena, (struct str){path, (size_t)len}) : "";
}

struct str process_arguments(struct arena *arena, pid_t pid) {
    struct buf arguments = {0};
    struct error ignored;
    file_read(arena_printf(arena, "/proc/%d/cmdline", (int)pid), SETTINGS_LIMIT, &arguments, &ignored);
    size_t len = arguments.len;
    return (struct str){buf_finish(&arguments, arena), len};
}
#endif

const char *process_find(struct arena *arena, const char *program) {
    for (struct str rest = str_from(getenv("PATH")); rest.len;) {
        struct str folder = str_cut(&rest, ':');
        const char *path = arena_printf(arena, "%.*s/%s", STR_ARG(folder), program);
        if (path[0] == '/' && folder.len && access(path, X_OK) == 0)
            return path;
    }
    return NULL;
}

static bool read_until(int fd, int64_t deadline_us, struct buf *out) {
    enum { READ_SIZE = 4096 };
    for (;;) {
        int64_t left_ms = (deadline_us - clock_ticks_us()) / 1000;
        struct pollfd waiting = {.fd = fd, .events = POLLIN};
        if (left_ms <= 0 || out->len > MIB || poll(&waiting, 1, (int)left_ms) <= 0)
            return false;
        ssize_t got = read(fd, buf_reserve(out, READ_SIZE), READ_SIZE);
        if (got <= 0)
            return got == 0;
        buf_advance(out, (size_t)got);
    }
}

static void plan_descriptors(posix_spawn_file_actions_t *actions, const int *fds, int count) {
    posix_spawn_file_actions_init(actions);
    for (int fd = 0; fd < count; fd++) {
        if (fds[fd] < 0)
            posix_spawn_file_actions_addopen(actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(actions, fds[fd], fd);
    }
}

int process_start_session(const char *const *argv, const char *const *environment, const int *fds,
                          int fd_count, pid_t *child, struct error *err) {
    posix_spawn_file_actions_t actions;
    plan_descriptors(&actions, fds, fd_count);
    /* What this thread blocks or ignores would be inherited. */
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    int refused =
        posix_spawnp(child, argv[0], &actions, &attributes, (char *const *)argv, (char *const *)environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = refused;
    return refused ? fail_errno(err, "run", argv[0]) : 0;
}

/** Returns the end of a pipe that has the child's output. For `input` and `errors`, -1 means none. */
static int start(const char *const *argv, int input, int errors, pid_t *child, struct error *err) {
    int ends[2];
    if (pipe(ends) < 0)
        return fail_errno(err, "run", argv[0]);
    /* A child that held the reading end itself would never learn that we are gone. */
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    posix_spawn_file_actions_t actions;
    plan_descriptors(&actions, (int[]){input, ends[1], errors}, STDERR_FILENO + 1);
    int refused = posix_spawnp(child, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    if (!refused)
        return ends[0];
    close(ends[0]);
    errno = refused;
    return fail_errno(err, "run", argv[0]);
}

static bool ends_well(pid_t child, bool finished) {
    if (!finished)
        kill(child, SIGKILL);
    int status = 0;
    waitpid(child, &status, 0);
    return finished && status == 0;
}

int process_output(const char *const *argv, int limit_ms, struct buf *out, struct error *err) {
    pid_t child = 0;
    int output = start(argv, -1, -1, &child, err);
    if (output < 0)
        return -1;
    bool finished = read_until(output, clock_ticks_us() + (int64_t)limit_ms * 1000, out);
    close(output);
    if (ends_well(child, finished))
        return 0;
    return finished ? fail(err, "%s failed", argv[0])
                    : fail(err, "%s gave no answer in %d ms", argv[0], limit_ms);
}

int process_start(const char *const *argv, struct str input, FILE **errors, pid_t *child, struct error *err) {
    /* Files, unlike pipes, cannot fill up while we wait on the output. */
    FILE *given = tmpfile();
    *errors = tmpfile();
    bool ready = given && *errors && file_write_fd(fileno(given), input) == 0 &&
                 lseek(fileno(given), 0, SEEK_SET) == 0;
    int output = ready ? start(argv, fileno(given), fileno(*errors), child, err)
                       : fail_errno(err, "make a temporary file for", argv[0]);
    if (given)
        (void)fclose(given);
    return output;
}

static int finish_filter(const char *name, pid_t child, int output, FILE *errors, struct buf *out,
                         struct error *err) {
    bool finished = file_read_fd(output, name, SIZE_MAX / 2, out, err) >= 0;
    close(output);
    if (ends_well(child, finished))
        return 0;
    char line[256];
    ssize_t got = pread(fileno(errors), line, sizeof(line), 0);
    struct str complaint = {line, got > 0 ? (size_t)got : 0};
    return fail(err, "%s failed: %.*s", name,
                STR_ARG(str_slice(complaint, 0, str_find(complaint, STR("\n")))));
}

int process_filter(const char *const *argv, struct str input, struct buf *out, struct error *err) {
    FILE *errors = NULL;
    pid_t child = 0;
    int output = process_start(argv, input, &errors, &child, err);
    int status = output < 0 ? -1 : finish_filter(argv[0], child, output, errors, out, err);
    if (errors)
        (void)fclose(errors);
    return status;
}

/* Whoever reads our output waits until nobody has the pipe. */
static void leave_parent(void) {
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2(nowhere, fd);
    setsid();
}

int process_fork_detached(void) {
    pid_t child = fork();
    if (child == 0) {
        leave_parent();
        pid_t detached = fork();
        if (detached == 0)
            return 0;
        _exit(detached < 0);
    }
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? 1 : -1;
}

int process_detach(const char *const *argv, int kept, struct error *err) {
    /* The child ends at once, so that its own child is nobody's to wait for. */
    pid_t child = fork();
    if (child == 0) {
        leave_parent();
        fcntl(kept, F_SETFD, 0);
        pid_t detached = 0;
        _exit(posix_spawn(&detached, argv[0], NULL, NULL, (char *const *)argv, environ));
    }
    int status = 0;
    if (child > 0 && waitpid(child, &status, 0) == child && (errno = WEXITSTATUS(status)) == 0)
        return 0;
    return fail_errno(err, "run", argv[0]);
}
