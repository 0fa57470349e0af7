#ifndef FAREBOX_CONTEXT_NAMES_H
#define FAREBOX_CONTEXT_NAMES_H

#include "base/map.h"
#include "context/dialogue.h"

/* The paths and identifiers of a conversation: what relevance is judged by, and what a digest lists. */

struct name {
    struct str text;
    double heat;     /* how much, and how lately, the work has turned on it */
    size_t blocks;   /* how many mention it */
    bool in_context; /* something that is kept has it */
    bool listed;
    const struct block *last_block;
};

struct names {
    struct arena *arena;
    struct map by_text;
    struct buf all; /* of struct name * */
};

/** Finds the names of every block. */
void names_gather(struct names *names, struct dialogue *dialogue);

/** Notes that the names in `text` stay in context. */
void names_cover(struct names *names, struct str text);

/** The hottest names that are not in context, as many as `tokens` buys, with spaces between. */
struct str names_list(struct names *names, int64_t tokens);

/** What listing all that are not in context would cost. */
int64_t names_missing_tokens(const struct names *names);

void names_free(struct names *names);

#endif
