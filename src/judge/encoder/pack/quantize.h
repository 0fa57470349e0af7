#ifndef FAREBOX_JUDGE_ENCODER_PACK_QUANTIZE_H
#define FAREBOX_JUDGE_ENCODER_PACK_QUANTIZE_H

#include "judge/encoder/weights.h"

/** The inverse of the transform that the kernels apply to each block of activations. */
void unmix_blocks(const float *in, size_t count, float *out);

/** Fills the panels and scales of a DENSE from `weights`, which has a row of `inputs` for each output. */
void quantize_dense(const float *weights, size_t inputs, size_t outputs, struct panel *panels, float *scales);

void quantize_word(const float embedding[WIDTH], struct word_embedding *word);

#endif
