#ifndef FAREBOX_CONTEXT_RECITAL_H
#define FAREBOX_CONTEXT_RECITAL_H

#include "context/compaction.h"

/* What a compaction kept as one text, for a host that takes only a summary. The words are still exact. */

struct recital {
    struct str text;
    struct set_aside file; /* the same as messages; the caller writes it to the job's folder */
};

int recital_write(struct arena *arena, const struct compaction_job *job, const struct compaction *result,
                  struct recital *recital, struct error *err);

/** `messages`, with an earlier recital turned back into the messages that it told, so that none nests. */
struct json recital_unfold(struct arena *arena, const char *folder, struct json messages);

#endif
