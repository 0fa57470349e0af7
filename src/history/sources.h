#ifndef FAREBOX_HISTORY_SOURCES_H
#define FAREBOX_HISTORY_SOURCES_H

#include "history/batch.h"

/* Finding the hosts' files, and what is left to read of each. */

struct history_search {
    struct arena *arena;
    const struct history_format *format; /* of what is being added */
    struct buf sources;                  /* of struct source */
    bool (*wanted)(struct str path);
};

/** Puts older files first. */
void sources_sort(struct history_search *search);

/**
 * Appends a struct batch for each piece that is still to be read. Older files come first, so that a
 * response which a resumed conversation repeats belongs to the conversation that paid for it.
 */
int sources_plan(struct history_search *search, struct ledger *ledger, struct buf *batches,
                 struct error *err);

#endif
