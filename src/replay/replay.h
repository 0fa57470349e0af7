#ifndef FAREBOX_REPLAY_REPLAY_H
#define FAREBOX_REPLAY_REPLAY_H

#include "ledger/ledger.h"
#include "replay/simulation.h"

struct replay {
    struct arena *arena;
    const struct catalogue *catalogue;
    const char *model_path;
    struct ledger *ledger; /* remembers the judge's and the compactor's answers; unused without a history */
    int64_t since;
    const struct scenario *scenarios;
    size_t scenario_count;
    size_t detailed; /* the scenario whose turns are kept, and which runs the real compactor */
    void (*progress)(void *context, uint64_t done, uint64_t all); /* in conversations */
    void *context;

    struct replayed_bill *bills; /* one for each scenario */
    struct replayed_turn *turns;
    size_t turn_count;
    double billed_usd; /* what the same requests really cost */
    int64_t conversations;
    int64_t unpriced_requests;
    int64_t damaged_lines;
};

/** Plays the history under every scenario, on every core, and fills in the second half. */
int replay_run(struct replay *replay, struct recording recording, struct error *err);

#endif
