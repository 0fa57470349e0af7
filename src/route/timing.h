#ifndef FAREBOX_ROUTE_TIMING_H
#define FAREBOX_ROUTE_TIMING_H

#include "route/planner.h"

/* When to compact unasked. Between turns, a host allows it only before the next prompt is known. */

enum { RECENT_PROMPTS = 1000 };

/** Work in progress is interrupted only by a context that is dear to keep. */
enum { LEAST_MID_TURN_TOKENS = 200000 };

/** After an unasked compaction has come to nothing. */
enum { PROMPTS_BEFORE_RETRY = 8 };

enum pause {
    PAUSE_TURN_ENDED,
    PAUSE_CACHE_COLD, /* while idle, or on a send that could not be prepared for */
    PAUSE_MID_TURN,   /* between two requests */
};

/** `situation->verdict` is that of the last turn, or of the one that is running. */
bool compaction_is_due(const struct situation *situation, enum pause pause);

#endif
