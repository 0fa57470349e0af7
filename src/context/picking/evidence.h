#ifndef FAREBOX_CONTEXT_PICKING_EVIDENCE_H
#define FAREBOX_CONTEXT_PICKING_EVIDENCE_H

#include "context/picking/roster.h"

struct request {
    struct gist gist;
    struct topic_fits fits;
    float doubts[DOUBT_COUNT];
};

struct candidates {
    size_t count;
    size_t *entries;
    float *scores; /* with room for one more */
};

/** Finds the `most` entries that look likeliest at a glance, and scores those on all the evidence. */
struct candidates evidence_weigh(struct arena *arena, const struct roster *roster,
                                 const struct request *request, const struct ranker *ranker, size_t most);

#endif
