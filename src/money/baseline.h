#ifndef FAREBOX_MONEY_BASELINE_H
#define FAREBOX_MONEY_BASELINE_H

#include "money/rebuild.h"

/*
 * What a thread's requests would have used without Farebox: on its own model, with a cache that no change
 * of ours lost, and a context that our unasked compactions had not cut. In doubt it takes the cheaper case.
 */

/** Farebox's compactions between two requests. */
struct cuts {
    int64_t count;
    int64_t unasked_tokens; /* that those removed which nobody asked for */
    bool asked;             /* so the host would have compacted too */
};

struct steered_request {
    struct watched_request sent;
    const char *own_model; /* `sent.model`, unless it was routed */
    int64_t own_window;    /* 0 if unknown */
    bool effort_routed;
    struct cuts cuts; /* since the request before */
};

/** Follows one thread. It starts zeroed, and must not be moved. */
struct baseline {
    struct cache_watch watch;
    struct usage sent; /* of the last request */
    const char *own_model;
    bool effort_routed;
    int64_t uncut_tokens; /* by which the context would be larger */
};

/** Takes a thread's requests in time order. */
struct usage baseline_usage(struct baseline *baseline, const struct steered_request *request);

/** The re-reading that a request's `cuts` are charged: tokens written to the cache. */
struct usage baseline_rereading(const struct baseline *baseline, const struct cuts *cuts);

#endif
