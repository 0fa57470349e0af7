#ifndef FAREBOX_COACH_AWAY_H
#define FAREBOX_COACH_AWAY_H

#include "coach/vitals.h"

/* The ways to step away from a conversation, for longer than its cache lasts. */

struct way {
    const char *name;
    const char *title;
    const char *how;
    const char *command; /* for the prompt's box, if one starts it */
    double now_usd;
    bool hourly;       /* `now_usd` is paid for each hour away */
    double return_usd; /* of the context, in the first request after the break */
};

enum { MOST_WAYS = 5 };

struct ways {
    struct way items[MOST_WAYS];
    size_t count;
    const char *model; /* that the return is priced on */
};

/** Once the cache is cold, only those that are left. None for a conversation with no context. */
struct ways ways_to_leave(const struct vitals *vitals);

#endif
