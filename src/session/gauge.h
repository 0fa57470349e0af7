#ifndef FAREBOX_SESSION_GAUGE_H
#define FAREBOX_SESSION_GAUGE_H

#include "host/host.h"
#include "session/core.h"

/** How a conversation stands, for a status line. Figures that nobody knows are NAN, and counts 0. */
struct gauge {
    struct host_gauge host;
    const char *preset; /* NULL if the settings cannot be read */
    bool active;
    const char *model; /* of the last request */
    enum effort effort;
    bool routed;
    enum reason reason;
    bool compacted; /* since the last response, so the host's figures are stale */
    bool in_band;   /* the adapter is showing all this above the prompt */
    int64_t cache_lifetime_ms;
    int64_t cache_expires_at;
    double cold_usd; /* to write the context again */
    double last_prompt_usd;
};

/** It opens no ledger and reads only the end of the transcript, so history does not slow it. */
struct gauge gauge_read(struct core *core, struct arena *arena, const struct event *event,
                        const struct host_gauge *host);

#endif
