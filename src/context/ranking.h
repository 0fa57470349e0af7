#ifndef FAREBOX_CONTEXT_RANKING_H
#define FAREBOX_CONTEXT_RANKING_H

#include "context/dialogue.h"
#include "context/topic.h"

struct ranked_step {
    struct block *step;
    double worth;
    uint64_t matches; /* as from topic_matches */
};

/** The steps that are still candidates, the worthiest first. */
struct ranking {
    struct ranked_step *steps;
    size_t count;
};

/** By the words that each shares with `topic`. */
struct ranking rank_by_topic(struct arena *arena, struct dialogue *dialogue, const struct topic *topic);

/** By what each gives the current work for its size. The blocks' names must have been gathered. */
struct ranking rank_by_relevance(struct arena *arena, struct dialogue *dialogue);

#endif
