#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_ROWS_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_ROWS_H

/* Part of body.h: what is done to each row alone. */

#include "judge/encoder/kernel/functions.h"

#include <math.h>

/** The Walsh-Hadamard transform of one block. */
INLINE void mix_block(const float *in, float *out) {
    floats block[BLOCK_WIDTH / LANES];
    UNROLLED
    for (size_t i = 0; i < COUNT(block); i++) {
        block[i] = load(in + i * LANES);
        UNROLLED
        for (int32_t level = 0; level < __builtin_ctz(LANES); level++)
            block[i] = butterfly(block[i], 1 << level);
    }
    UNROLLED
    for (int32_t level = 0; level < __builtin_ctz(COUNT(block)); level++) {
        size_t distance = (size_t)1 << level;
        UNROLLED
        for (size_t i = 0; i < COUNT(block); i++) {
            if (i & distance)
                continue;
            floats difference = block[i] - block[i + distance];
            block[i] += block[i + distance];
            block[i + distance] = difference;
        }
    }
    UNROLLED
    for (size_t i = 0; i < COUNT(block); i++)
        store(out + i * LANES, block[i]);
}

/** Of a block's 64 inputs, those that become byte `byte` of the steps from `step` on. */
INLINE floats load_byte(const float *in, size_t byte, size_t step) {
    return load(in + byte * BLOCK_STEPS + step);
}

/** For each lane, the square of the least scale that keeps its share of a block in range. */
INLINE floats squared_scales(const float *in) {
    floats peak = splat(1e-12f);
    floats squares[2] = {0};
    UNROLLED
    for (size_t step = 0; step < BLOCK_STEPS; step += LANES) {
        UNROLLED
        for (size_t half = 0; half < 2; half++) {
            floats a = load_byte(in, 2 * half, step);
            floats b = load_byte(in, 2 * half + 1, step);
            /* AVX2 saturates the sum of two neighbouring products, so their inputs are bounded together. */
            peak = larger(peak, larger(larger(magnitude(a), magnitude(b)), magnitude(a + b)));
            squares[half] += a * a;
            squares[half] += b * b;
        }
    }
    floats norm = larger(splat(lane_sum(squares[0])), splat(lane_sum(squares[1])));
    return larger(peak * peak * (1.0f / (QUANTUM_MAX * QUANTUM_MAX)),
                  norm * (1.0f / (HALF_BLOCK_NORM * HALF_BLOCK_NORM)));
}

INLINE void quantize_block(const float *in, float scale, struct block *out) {
    float inverse = 1 / scale;
    floats half_sums[2] = {0};
    UNROLLED
    for (size_t step = 0; step < BLOCK_STEPS; step += LANES) {
        words packed = {0};
        UNROLLED
        for (size_t byte = 0; byte < STEP_BYTES; byte++) {
            floats rounded = load_byte(in, byte, step) * inverse + ROUNDER;
            packed |= ((words)rounded & 0xFF) << (8 * byte);
            half_sums[byte / 2] += rounded - ROUNDER;
        }
        memcpy(out->steps + step, &packed, sizeof packed);
    }
    out->scale = scale;
    out->start = block_start(small_integer(lane_sum(half_sums[0])), small_integer(lane_sum(half_sums[1])));
}

static TARGET void quantize(const struct row *rows, size_t count, struct block *out) {
    for (size_t row = 0; row < count; row++) {
        /* Separate passes, so that the blocks' long chains of reductions and roots overlap. */
        struct row mixed;
        for (size_t i = 0; i < WIDTH; i += BLOCK_WIDTH)
            mix_block(rows[row].at + i, mixed.at + i);
        float scales[ROW_BLOCKS];
        for (size_t i = 0; i < ROW_BLOCKS; i++)
            scales[i] = sqrtf(lane_max(squared_scales(mixed.at + i * BLOCK_WIDTH)));
        for (size_t i = 0; i < ROW_BLOCKS; i++)
            quantize_block(mixed.at + i * BLOCK_WIDTH, scales[i], &out[i * count + row]);
    }
}

/** gelu(x) = max(x, 0) - |x| P(Z > |x|), and the tail's logarithm is nearly a polynomial.
 */
static TARGET void gelu(struct row *rows, size_t count) {
    for (size_t row = 0; row < count; row++) {
        /* Two passes, since one long chain would fill the processor's scheduler. */
        float *values = rows[row].at;
        floats log_tail[WIDTH / LANES];
        for (size_t i = 0; i < WIDTH / LANES; i++) {
            floats a = magnitude(load(values + i * LANES));
            log_tail[i] =
                -1 + a * (-1.1510005f + a * (-0.45959584f + a * (-0.052146632f +
                                                                 a * (0.0071987185f + a * -0.00048810214f))));
        }
        for (size_t i = 0; i < WIDTH / LANES; i++) {
            floats x = load(values + i * LANES);
            store(values + i * LANES, larger(x, splat(0)) - magnitude(x) * power_of_two(log_tail[i]));
        }
    }
}

static TARGET void add_and_normalize(float *states, struct row *rows, size_t count, const struct norm *norm) {
    for (size_t row = 0; row < count; row++) {
        float *state = states + row * WIDTH;
        floats sum = {0};
        for (size_t i = 0; i < WIDTH; i += LANES) {
            floats x = load(state + i) + load(rows[row].at + i);
            store(state + i, x);
            sum += x;
        }
        float mean = lane_sum(sum) / WIDTH;
        floats squares = {0};
        for (size_t i = 0; i < WIDTH; i += LANES) {
            floats centred = load(state + i) - mean;
            squares += centred * centred;
        }
        float inverse = 1 / sqrtf(lane_sum(squares) / WIDTH + norm->epsilon);
        for (size_t i = 0; i < WIDTH; i += LANES) {
            floats x = (load(state + i) - mean) * inverse * load(norm->gain + i) + load(norm->bias + i);
            store(state + i, x);
            store(rows[row].at + i, x);
        }
    }
}

#endif
