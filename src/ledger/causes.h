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

/** `prompt` is NULL if none is known, and `rebuild` unless the request was one. */
typedef void cause_visitor(void *context, const struct charge *charge, const struct prompt_cost *prompt,
                           const struct rebuild *rebuild);
/** The same, visiting each selected request on the way: thread by thread, and in each by time. */
struct causes causes_trace(struct books *books, cause_visitor *visit, void *context);

/** Adds it to the list if it is not there. Commands are told apart by their names' addresses. */
struct command_cost *command_costs_find(struct buf *commands, const char *name);
/** Counts a run of the prompt's command, and returns that for the caller to add to its tally. */
struct command_cost *command_costs_count_run(struct buf *commands, const struct prompt_cost *prompt);
/** Frees the list, and returns its items by their average. */
struct command_cost *command_costs_finish(struct arena *arena, struct buf *commands);

/** Negative if `a` is listed before `b`, as the dearer or else the earlier. */
int prompt_cost_compare(const struct prompt_cost *a, const struct prompt_cost *b);
/** Adds the costs of `more` to `prompt`. */
void prompt_cost_add(struct arena *arena, struct prompt_cost *prompt, const struct prompt_cost *more);

#endif
