#ifndef FAREBOX_JUDGE_EMBEDDING_H
#define FAREBOX_JUDGE_EMBEDDING_H

#include "judge/encoder/encoder.h"
#include "judge/judge.h"
#include "settings/paths.h"

/* How alike two texts are in meaning, by the base encoder. */

struct embedding {
    float values[ENCODER_WIDTH];
};

/** Of the start of `text`. False if there is no model. */
bool embedding_of(struct judge *judge, struct str text, struct embedding *embedding);

/** One for each text, zeroed for an empty one; NULL if there is no model. They are kept for the next time. */
const struct embedding *embeddings_kept(struct arena *arena, const struct paths *paths, struct judge *judge,
                                        const struct str *texts, size_t count);

/** The cosine: 1 for the same text, and near 0 for unrelated ones. */
float embedding_likeness(const struct embedding *a, const struct embedding *b);

#endif
