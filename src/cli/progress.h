#ifndef FAREBOX_CLI_PROGRESS_H
#define FAREBOX_CLI_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/** A line on standard error for a job that turns out to be long. */
struct progress {
    const char *doing;
    const char *unit;
    uint64_t unit_size;
    bool at_terminal;
    bool shown;
    int64_t next_us;
};

struct progress progress_start(const char *doing, const char *unit, uint64_t unit_size);
void progress_show(void *context, uint64_t done, uint64_t all);
void progress_end(const struct progress *progress);

#endif
