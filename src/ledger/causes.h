#ifndef FAREBOX_LEDGER_CAUSES_H
#define FAREBOX_LEDGER_CAUSES_H

#include "ledger/spending.h"
#include "money/tips.h"

/* Why the money went: the prompt behind each request, and each loss of the cache. The selection
 * chooses which requests are counted, and never changes what one is put down to. */

struct prompt_cost {
    int64_t moment; /* for prompt_text */
    int64_t at;
    const struct billed_session *session;
    const char *command; /* NULL for a plain prompt */
    const char *text;    /* left NULL, for the caller to fill in where it is needed */
    struct tally tally;
    int64_t agents;
    struct rebuild_sum rebuilds;
};

struct past_rebuild {
    struct rebuild rebuild;
    int64_t at;
    const struct billed_thread *thread;
    const char *model;
    const char *effort;
};

/** Each list has the dearest first; commands go by their average. */
struct causes {
    struct spending days;
    struct prompt_cost *prompts; /* that have selected requests */
    size_t prompt_count;
    struct prompt_cost unprompted; /* requests with no known prompt */
    struct command_cost *commands;
    size_t command_count;
    struct past_rebuild *rebuilds;
    size_t rebuild_count;
    struct rebuild_totals rebuild_totals;
    struct tips tips;
};

struct causes causes_find(struct books *books);

/** Adds it to the list if it is not there. Commands are told apart by their names' addresses. */
struct command_cost *command_costs_find(struct buf *commands, const char *name);
/** Frees the list, and returns its items by their average. */
struct command_cost *command_costs_finish(struct arena *arena, struct buf *commands);

/** Adds the costs of `more` to `prompt`. */
void prompt_cost_add(struct arena *arena, struct prompt_cost *prompt, const struct prompt_cost *more);

#endif
