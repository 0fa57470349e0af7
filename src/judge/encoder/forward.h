#ifndef FAREBOX_JUDGE_ENCODER_FORWARD_H
#define FAREBOX_JUDGE_ENCODER_FORWARD_H

#include "judge/encoder/kernel/kernel.h"

/** The weights for one pass. */
struct network {
    const struct word_embedding *words;
    size_t word_count;
    const struct stack *stack;
    size_t layer_count;
};

/** The threads and working memory of the forward pass. Both are taken only when a pass needs them. */
struct forward;

/** With `threads` at 0, a second thread is started by the first pass that finds a processor to spare. */
struct forward *forward_new(const struct kernel *kernel, size_t threads);
void forward_free(struct forward *forward);

/** As encoder_run. A token outside the vocabulary counts as unknown. */
const float *forward_run(struct forward *forward, const struct network *network,
                         const struct encoder_input *input);

/** Writes a token's embedding, WIDTH floats. */
void forward_word(const struct network *network, size_t token, float *out);

#endif
