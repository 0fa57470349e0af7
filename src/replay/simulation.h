#ifndef FAREBOX_REPLAY_SIMULATION_H
#define FAREBOX_REPLAY_SIMULATION_H

#include "replay/recording.h"
#include "route/timing.h"

/* One recorded conversation under one way of working. The agent is taken to do the same work. */

struct scenario {
    const char *name;
    struct policy policy;
    const char *model;   /* the conversations' own; NULL for those that were recorded */
    int64_t lifetime_ms; /* of their caches; 0 for those that were recorded */
    bool blind;          /* each prompt goes to its tier, whatever the cache */
};

/** A prompt, with its agents and the turns that notifications started after it. */
struct replayed_turn {
    const char *id;
    int64_t at;
    const char *model;
    enum effort effort;
    int64_t compactions; /* before it, and until the next prompt's */
    double usd;
};

struct replayed_bill {
    double usd;
    double agents_usd; /* of that */
    int64_t compactions;
    int64_t turns;
    int64_t turns_by_family[MAX_ALIASES];
};

struct simulation {
    const struct scenario *scenario;
    const struct catalogue *catalogue;
    int64_t since; /* what came earlier is played, and not counted */
    /** The share of its budget that compacting just before `next` would use; NAN if it cannot be reached.
     *  Without it, all of the budget is used. */
    double (*compact)(void *context, const struct happening *next);
    void *context;
    struct replayed_bill bill;
    int64_t prompts;
    int64_t recent_total;
    uint16_t recent[RECENT_PROMPTS]; /* the compactions at each of the last prompts, as a ring */
    struct buf turns;                /* of struct replayed_turn, for the last conversation */
};

/** Adds to the bill. Conversations must come oldest first. */
void simulate(struct simulation *simulation, const struct recorded_conversation *conversation);

/** NAN, and so left out of every scenario, if its model has no price. */
double recorded_usd(const struct happening *response);

#endif
