#include "session/late.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_WRITERS = 256, PATIENCE_MS = 30 * SECOND_MS };

static int ms_until(int64_t deadline_us) {
    int64_t left_ms = (deadline_us - clock_ticks_us()) / 1000;
    return left_ms > 0 ? (int)left_ms : 0;
}

/* Each writer holds the lock of one file in the folder. */
static int take_seat(const char *folder) {
    struct arena arena = {0};
    struct error none_is_started;
    int seat = -1;
    for (int i = 0; i < MOST_WRITERS; i++) {
        seat = file_open_private(arena_printf(&arena, "%s/%d", folder, i), &none_is_started);
        if (seat < 0 || file_lock(seat, 0) == 0)
            break;
        close(seat);
        seat = -1;
    }
    arena_free(&arena);
    return seat;
}

static void take_turn(struct core *core) {
    int64_t deadline_us = clock_ticks_us() + (int64_t)PATIENCE_MS * 1000;
    /* They sleep on the folder's lock, so that only one keeps trying the ledger's. */
    flock(open(core->paths.late_writers, O_RDONLY), LOCK_EX);
    core->ledger_wait_ms = COMMAND_IN_HOST_WAIT_MS + ms_until(deadline_us);
}

bool late_write(struct core *core, void (*write)(void *context, struct core *core), void *context) {
    int seat = core->among_threads ? -1 : take_seat(core->paths.late_writers);
    if (seat < 0)
        return false;
    core_drop_ledger(core); /* a connection must not cross a fork */
    int forked = process_fork_detached();
    if (forked == 0) {
        take_turn(core);
        write(context, core);
        _exit(0);
    }
    close(seat);
    return forked > 0;
}

static bool await_seat(void *deadline_us, const char *path, const struct stat *status) {
    (void)status;
    int seat = open(path, O_RDONLY | O_CLOEXEC);
    if (seat >= 0) {
        file_lock(seat, ms_until(*(const int64_t *)deadline_us));
        close(seat);
    }
    return true;
}

void late_await(const struct core *core) {
    int64_t deadline_us = clock_ticks_us() + (int64_t)core->ledger_wait_ms * 1000;
    file_walk(core->paths.late_writers, 0, await_seat, &deadline_us);
}
