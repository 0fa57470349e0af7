#ifndef FAREBOX_CONTEXT_SELECTION_H
#define FAREBOX_CONTEXT_SELECTION_H

#include "context/compaction.h"
#include "context/dialogue.h"

struct selection {
    int64_t budget_tokens;
    size_t turns_per_stub; /* more than 1 if a stub for each turn would cost too much */
    struct str digest;     /* empty if there is nothing to list */
};

/** The job's, or else the default before it has grown. */
int64_t starting_budget(const struct compaction_job *job, const struct dialogue *dialogue);

/** Gives each block its fate. What is kept exceeds the budget only if what is always kept does. */
struct selection select_blocks(struct arena *arena, const struct compaction_job *job,
                               struct dialogue *dialogue);

#endif
