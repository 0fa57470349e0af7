#ifndef FAREBOX_ROUTE_TIMING_H
#define FAREBOX_ROUTE_TIMING_H

#include "route/planner.h"

/* When to compact unasked. A host allows it only between turns, before the next prompt is known. */

enum { RECENT_PROMPTS = 1000 };

enum pause {
    PAUSE_TURN_ENDED,
    PAUSE_CACHE_COLD, /* while idle, or on a send that could not be prepared for */
};

struct compaction_plan {
    bool compact;
    double saving_usd; /* expected over the coming turns, net of the rewrite and of reading things again */
};

/** `situation->verdict` is that of the turn that ended. */
struct compaction_plan plan_compaction(const struct situation *situation, enum pause pause);

#endif
