#ifndef FAREBOX_LEDGER_FIGURES_H
#define FAREBOX_LEDGER_FIGURES_H

#include "ledger/savings.h"
#include "ledger/summary.h"

/* What the other reports find by reading every request, from the sessions' digests. Prices are as stored. */

struct figures {
    struct spending days;
    int64_t prompts;
    struct prompt_cost dearest[DEAREST_PROMPTS]; /* of each tally, only requests and dollars */
    size_t dearest_count;
    struct command_cost *commands; /* likewise; by their average, the dearest first */
    size_t command_count;
    struct rebuild_totals rebuilds;
    struct savings savings;
    const struct billed_session **sessions; /* all that have requests, selected or not */
    size_t session_count;
};

struct figures figures_find(struct books *books);

/** A group for each selected conversation, with no models; the one with the latest request first. */
struct spending figures_by_conversation(struct books *books);

#endif
