#ifndef FAREBOX_COACH_VITALS_H
#define FAREBOX_COACH_VITALS_H

#include "host/host.h"
#include "session/state.h"
#include "settings/settings.h"

/** How one conversation stands at one moment: what the band, the panes and the coach start from. */
struct vitals {
    const struct settings *settings;
    const struct conversation *conversation;
    struct catalogue catalogue;
    struct host_gauge host; /* what the adapter has just said */
    bool active;            /* Farebox is on for it */
    int64_t now;
    const char *model; /* that holds the cache, or else the conversation's own */
    struct cache cache;
    int64_t lifetime_ms;
    int64_t warm_for_ms;    /* 0 once the cache is cold */
    int64_t context_tokens; /* 0 before the first response */
    int64_t compacts_at;    /* the host's threshold; its window, or the model's, if that is not known */
};

struct vitals vitals_of(struct arena *arena, const struct settings *settings,
                        const struct conversation *conversation, const struct event *event);

/** What `tokens` cost on `model` to read from a warm cache, and to write to a cold one. NAN if unpriced. */
double vitals_warm_usd(const struct vitals *vitals, const char *model, int64_t tokens);
double vitals_cold_usd(const struct vitals *vitals, const char *model, int64_t tokens);

/** How far the context is on the way to the host's compaction: 1 when it is there. */
double vitals_fullness(const struct vitals *vitals);

#endif
