#ifndef FAREBOX_COACH_OBSERVATIONS_H
#define FAREBOX_COACH_OBSERVATIONS_H

#include "coach/vitals.h"
#include "money/rebuild.h"

/* Turns what has just been measured into lessons. */

struct observer {
    struct arena *arena;
    struct vitals vitals;
    struct lessons *lessons;
};

struct response {
    const char *model;
    const char *effort;
    const struct usage *usage;
};

/** One of the conversation's own, with the vitals from before it. `rebuild` is NULL if the cache held. */
void observe_response(const struct observer *o, const struct response *response,
                      const struct rebuild *rebuild);

/** A subagent's. `spent_usd` is that agent's running total, which this adds to. */
void observe_agent_response(const struct observer *o, const struct response *response, const char *route,
                            double *spent_usd);

void observe_turn_end(const struct observer *o);

/** With the vitals from before it. `tokens_left` is 0 for a summary, whose size is not yet known. */
void observe_compaction(const struct observer *o, int64_t tokens_left);

void observe_handoff(const struct observer *o, const char *path, double usd);

/** Returns how long it is until there will be something to observe, or 0. */
int64_t observe_pause(const struct observer *o);

#endif
