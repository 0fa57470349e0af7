#ifndef FAREBOX_COACH_VITALS_H
#define FAREBOX_COACH_VITALS_H

#include "host/host.h"
#include "session/state.h"
#include "settings/settings.h"

/** From this size on, a cold cache or finished work is worth a word. */
enum { LARGE_CONTEXT_TOKENS = 50000 };

/** A rewrite of the cache that costs less is not. */
#define NOTABLE_REWRITE_USD 0.05

/** Marks on the way to the host's compaction: see vitals_fullness. */
#define FILLING 0.6
#define NEARLY_FULL 0.85

/** How one conversation stands at one moment: what the band, the panes and the coach start from. */
struct vitals {
    const struct settings *settings;
    const struct conversation *conversation;
    const struct host *runs_in;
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

/** Where a prompt of unknown difficulty would go: on `route`, or on the one that is in use. */
const char *vitals_model_for(const struct vitals *vitals, const char *route);
const char *vitals_next_model(const struct vitals *vitals);

/** What a cleared conversation starts with. */
int64_t vitals_prefix_tokens(const struct vitals *vitals);

/** Whether /compact is Farebox's own, and whether Farebox would start one on this context by itself. */
bool vitals_compacts_verbatim(const struct vitals *vitals);
bool vitals_compacts_unasked(const struct vitals *vitals);

/** Whether the host has reported a plan's limits, so that dollars are only API equivalents. */
bool vitals_on_subscription(const struct vitals *vitals);

/** How far the context is on the way to the host's compaction: 1 when it is there. */
double vitals_fullness(const struct vitals *vitals);

#endif
