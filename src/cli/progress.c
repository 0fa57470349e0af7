#include "cli/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

enum { QUIET_AT_TERMINAL_US = 300000, TERMINAL_EVERY_US = 100000, LOG_EVERY_US = 2000000 };

struct progress progress_start(const char *doing, const char *unit, uint64_t unit_size) {
    bool at_terminal = isatty(STDERR_FILENO);
    return (struct progress){doing, unit, unit_size, at_terminal,
                             .next_us =
                                 clock_ticks_us() + (at_terminal ? QUIET_AT_TERMINAL_US : LOG_EVERY_US)};
}

void progress_show(void *context, uint64_t done, uint64_t all) {
    struct progress *progress = context;
    int64_t now = clock_ticks_us();
    if (now < progress->next_us)
        return;
    progress->next_us = now + (progress->at_terminal ? TERMINAL_EVERY_US : LOG_EVERY_US);
    progress->shown = true;
    fprintf(stderr, "%s: %llu of %llu %s%s", progress->doing,
            (unsigned long long)(done / progress->unit_size), (unsigned long long)(all / progress->unit_size),
            progress->unit, progress->at_terminal ? "\r" : "\n");
}

void progress_end(const struct progress *progress) {
    if (progress->shown && progress->at_terminal)
        fputs("\033[K", stderr);
}
