#ifndef FAREBOX_CONTEXT_PICKING_TOPICS_H
#define FAREBOX_CONTEXT_PICKING_TOPICS_H

#include "context/picking/heads.h"

/*
 * The kinds of work in model/picking/topics.jsonl. They supply what a small encoder does not know, such as
 * that "it passes when I retry" asks for the skill on flaky tests: both texts fit the same topic.
 */

/** How well a text fits each topic. */
struct topic_fits {
    float meaning[MOST_TOPICS];
    float cues[MOST_TOPICS];
    float chances[MOST_TOPICS];
    float best;
    float best_chance;
};

void topics_fit(const struct gist *gist, struct topic_fits *fits);

/** The two measures as one. */
float topic_fit(float meaning, float cues);

enum { ENTRY_TOPICS = 4 };

/** The topics that an entry is about. */
struct entry_topics {
    float familiarity; /* from 0, where none is close, to 1 */
    float shares[ENTRY_TOPICS];
    uint16_t topics[ENTRY_TOPICS];
};

struct entry_topics topics_of_entry(const struct gist *gist);

#endif
