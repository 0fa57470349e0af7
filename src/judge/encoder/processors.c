#include "judge/encoder/processors.h"

#include "base/file.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static bool is_confined_to_one(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed) == 1;
#endif
    return false;
}

/** How many threads in the whole system want a processor now; 1 where it does not say. */
static long running_threads(void) {
    struct buf text = {0};
    struct error ignored;
    long running = 1;
    if (file_read("/proc/loadavg", MIB, &text, &ignored) == 0) {
        /* Three averages, then "RUNNING/ALL". */
        struct str rest = buf_str(&text);
        for (int field = 0; field < 3; field++)
            str_cut(&rest, ' ');
        if (rest.len)
            running = strtol(rest.ptr, NULL, 10);
    }
    buf_free(&text);
    return running;
}

bool processors_have_spare(void) {
    return !is_confined_to_one() && running_threads() < sysconf(_SC_NPROCESSORS_ONLN);
}

void processors_move_elsewhere(pthread_t thread) {
#ifdef __linux__
    cpu_set_t allowed;
    int here = sched_getcpu();
    if (here < 0 || sched_getaffinity(0, sizeof allowed, &allowed) < 0)
        return;
    cpu_set_t others = allowed;
    CPU_CLR((size_t)here, &others);
    if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread, sizeof allowed, &allowed);
#else
    (void)thread;
#endif
}
