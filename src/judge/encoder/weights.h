#ifndef FAREBOX_JUDGE_ENCODER_WEIGHTS_H
#define FAREBOX_JUDGE_ENCODER_WEIGHTS_H

#include "judge/encoder/encoder.h"

/* The weights, as they lie in the model file. Any change here needs a new MODEL_VERSION. */

enum {
    WIDTH = ENCODER_WIDTH,
    INNER_WIDTH = 4 * WIDTH,
    HEAD_COUNT = 12,
    HEAD_WIDTH = WIDTH / HEAD_COUNT,
    TOKEN_TYPE_COUNT = 2,
    CACHE_LINE = 64,
};

/*
 * A dot product is taken a block of 64 inputs at a time, in 16 steps of four bytes. Byte j of step i
 * is input 16j + i, so that four vectors of inputs pack into steps without a shuffle.
 *
 * Before rounding, each block of weights and of activations is mixed by the Walsh-Hadamard transform.
 * That keeps dot products, but spreads BERT's few huge values, which would take up all of a byte's range.
 *
 * Both are then scaled so that neither half of a block is longer than HALF_BLOCK_NORM. Rounding adds less
 * than 3, so by Cauchy-Schwarz the dot product of two halves is at most 181 * 181, which fits 16 bits.
 * Kernels without a byte dot product then widen once a block instead of once a step, and still get the exact
 * sum.
 */
enum { BLOCK_WIDTH = 64, BLOCK_STEPS = 16, STEP_BYTES = 4, HALF_BLOCK_NORM = 178, QUANTUM_MAX = 127 };

/** Weights are stored plus this, because x86 multiplies unsigned bytes by signed ones. */
enum { WEIGHT_BIAS = 128 };

enum { PANEL_OUTPUTS = 16 };

/** One block of inputs for 16 outputs. A matrix is a run of these, with the blocks varying fastest. */
struct panel {
    _Alignas(CACHE_LINE) uint8_t steps[BLOCK_STEPS][PANEL_OUTPUTS][STEP_BYTES];
};

/** A dense layer: output = scale * (weights . input) + bias. */
#define DENSE(inputs, outputs)                                                     \
    struct {                                                                       \
        float scale[outputs];                                                      \
        float bias[outputs];                                                       \
        struct panel panels[(outputs) / PANEL_OUTPUTS * ((inputs) / BLOCK_WIDTH)]; \
    }

struct norm {
    float gain[WIDTH];
    float bias[WIDTH];
    float epsilon;
};

struct layer {
    DENSE(WIDTH, WIDTH) query, key, value, attention_output;
    DENSE(WIDTH, INNER_WIDTH) expand;
    DENSE(INNER_WIDTH, WIDTH) contract;
    struct norm attention_norm, output_norm;
};

/** All that an adapter may change. */
struct stack {
    struct norm norm;
    float types[TOKEN_TYPE_COUNT][WIDTH];
    float positions[ENCODER_MAX_TOKENS][WIDTH];
    struct layer layers[];
};

struct word_embedding {
    float scale;
    int8_t values[WIDTH];
};

#endif
