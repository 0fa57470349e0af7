#ifndef FAREBOX_LEDGER_USAGE_LOG_H
#define FAREBOX_LEDGER_USAGE_LOG_H

#include "ledger/entries.h"

/* A line of JSON for each response, for the user's own scripts. Any number of processes may write. */

struct usage_log {
    const char *path; /* NULL if none is kept */
    int64_t retain;   /* with more than 0, all but this many of the latest conversations are dropped now */
};

int usage_log_add(struct arena *arena, const struct usage_log *log, const struct origin *origin,
                  const struct request_entry *request, struct error *err);

#endif
