#ifndef FAREBOX_COACH_ADVICE_H
#define FAREBOX_COACH_ADVICE_H

#include "coach/vitals.h"

/* The next move, if there is a better one than another prompt. */

enum next_move { NEXT_CARRY_ON, NEXT_CLEAR, NEXT_COMPACT, NEXT_HANDOFF, NEXT_MOVE_COUNT };

/** Each is also the host's slash command. NULL for carrying on. */
extern const char *const next_move_names[NEXT_MOVE_COUNT];

/** When several hold, the first is given. */
enum occasion {
    OCCASION_NONE,
    OCCASION_HANDOFF_SAVED,
    OCCASION_COLD,
    OCCASION_DELIVERED,
    OCCASION_PLAN,
    OCCASION_CORRECTIONS,
    OCCASION_NEARLY_FULL,
    OCCASION_LONG,
    OCCASION_COUNT
};

extern const char *const occasion_names[OCCASION_COUNT];

struct advice {
    enum next_move move;
    enum occasion occasion;
    const char *reason; /* whole sentences, priced */
};

/** Zeroed when there is none, or the user has turned it off. */
struct advice advice_for(struct arena *arena, const struct vitals *vitals);

#endif
