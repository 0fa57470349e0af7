#ifndef FAREBOX_TESTS_ENCODER_KERNEL_CHECK_H
#define FAREBOX_TESTS_ENCODER_KERNEL_CHECK_H

/*
 * Checks a kernel against the portable one and against plain double arithmetic. It needs only libc,
 * so that bench/encoder_kernels.c can run it under an emulator too.
 */

#include "judge/encoder/kernel/kernel.h"
#include "judge/encoder/pack/quantize.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CHECK_MAX_ROWS = 40 };

/* Once mixed, the last two are the worst cases for 16-bit sums: all products of one sign, or a few huge. */
enum pattern { NOISE, OUTLIERS, ZEROS, FLAT, PAIRS, PATTERN_COUNT };

static struct {
    struct row in[CHECK_MAX_ROWS], keys[CHECK_MAX_ROWS], values[CHECK_MAX_ROWS];
    struct row out[CHECK_MAX_ROWS], portable_out[CHECK_MAX_ROWS];
    struct block blocks[ROW_BLOCKS * CHECK_MAX_ROWS];
    float weights[WIDTH][WIDTH];
    DENSE(WIDTH, WIDTH) matrix;
    unsigned short seed[3];
} sample;

static void fill(float *values, enum pattern pattern) {
    float sign = erand48(sample.seed) < 0.5 ? -1 : 1;
    for (size_t i = 0; i < WIDTH; i++) {
        float noise = (float)erand48(sample.seed) * 4 - 2;
        const float by_pattern[PATTERN_COUNT] = {
            [NOISE] = noise,
            [OUTLIERS] = i % 97 ? noise : 20 * noise,
            [FLAT] = sign,
            [PAIRS] = i % BLOCK_STEPS ? 0 : sign,
        };
        values[i] = by_pattern[pattern];
    }
    if (pattern >= FLAT)
        unmix_blocks(values, WIDTH, values);
}

static void make_sample(void) {
    for (size_t row = 0; row < CHECK_MAX_ROWS; row++) {
        fill(sample.in[row].at, (enum pattern)(row % PATTERN_COUNT));
        fill(sample.keys[row].at, NOISE);
        fill(sample.values[row].at, NOISE);
    }
    for (size_t output = 0; output < WIDTH; output++)
        fill(sample.weights[output], (enum pattern)(output % PATTERN_COUNT));
    quantize_dense((const float *)sample.weights, WIDTH, WIDTH, sample.matrix.panels, sample.matrix.scale);
    fill(sample.matrix.bias, NOISE);
}

static bool is_near(double actual, double expected, double tolerance) {
    return fabs(actual - expected) <= tolerance * (1 + fabs(expected));
}

static double activation(size_t row, size_t count, size_t i) {
    const struct block *block = &sample.blocks[i / BLOCK_WIDTH * count + row];
    const int8_t *step = (const int8_t *)&block->steps[i % BLOCK_STEPS];
    size_t byte = i % BLOCK_WIDTH / BLOCK_STEPS;
    return (double)block->scale * step[byte];
}

static double weight(size_t output, size_t i) {
    const struct panel *panel = &sample.matrix.panels[output / PANEL_OUTPUTS * ROW_BLOCKS + i / BLOCK_WIDTH];
    int byte = panel->steps[i % BLOCK_STEPS][output % PANEL_OUTPUTS][i % BLOCK_WIDTH / BLOCK_STEPS];
    return (double)sample.matrix.scale[output] * (byte - WEIGHT_BIAS);
}

/* Each check leaves its result in `sample.out`, which starts as a copy of `sample.in`. */

static bool check_quantize(const struct kernel *kernel, size_t count) {
    kernel->quantize(sample.out, count, sample.blocks);
    bool right = true;
    for (size_t row = 0; row < count; row++) {
        float unmixed[WIDTH];
        unmix_blocks(sample.in[row].at, WIDTH, unmixed);
        for (size_t i = 0; i < WIDTH; i++) {
            double step = sample.blocks[i / BLOCK_WIDTH * count + row].scale;
            right &= fabs(activation(row, count, i) - unmixed[i] * BLOCK_WIDTH) <= 0.501 * step;
        }
    }
    return right;
}

static bool check_multiply(const struct kernel *kernel, size_t count) {
    kernel->quantize(sample.in, count, sample.blocks);
    kernel->multiply(&DENSE_FROM(sample.matrix, 0), sample.blocks, count, sample.out);
    bool right = true;
    for (size_t row = 0; row < count; row++) {
        for (size_t output = 0; output < WIDTH; output++) {
            double sum = sample.matrix.bias[output];
            double unrounded = sum;
            double bound = 0;
            for (size_t i = 0; i < WIDTH; i++) {
                sum += activation(row, count, i) * weight(output, i);
                unrounded += (double)sample.in[row].at[i] * sample.weights[output][i];
                bound += pow(sample.in[row].at[i], 2) + pow(sample.weights[output][i], 2);
            }
            right &= is_near(sample.out[row].at[output], sum, 1e-4) && fabs(sum - unrounded) <= bound / 50;
        }
    }
    return right;
}

static bool is_attended(size_t row, size_t column, size_t count) {
    double total = 0;
    double gathered[HEAD_WIDTH] = {0};
    for (size_t key = 0; key < count; key++) {
        double score = 0;
        for (size_t i = column; i < column + HEAD_WIDTH; i++)
            score += (double)sample.in[row].at[i] * sample.keys[key].at[i];
        double share = exp(score / sqrt(HEAD_WIDTH));
        total += share;
        for (size_t i = 0; i < HEAD_WIDTH; i++)
            gathered[i] += share * sample.values[key].at[column + i];
    }
    bool right = true;
    for (size_t i = 0; i < HEAD_WIDTH; i++)
        right &= is_near(sample.out[row].at[column + i], gathered[i] / total, 1e-4);
    return right;
}

static bool check_attend(const struct kernel *kernel, size_t count) {
    kernel->attend(sample.out, count, &(struct memory){sample.keys, sample.values, count});
    bool right = true;
    for (size_t row = 0; row < count; row++)
        for (size_t column = 0; column < WIDTH; column += HEAD_WIDTH)
            right &= is_attended(row, column, count);
    return right;
}

static bool check_gelu(const struct kernel *kernel, size_t count) {
    kernel->gelu(sample.out, count);
    bool right = true;
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < WIDTH; i++) {
            double x = sample.in[row].at[i];
            right &= is_near(sample.out[row].at[i], x * erfc(-x / sqrt(2)) / 2, 1e-5);
        }
    }
    return right;
}

static bool check_normalize(const struct kernel *kernel, size_t count) {
    static float states[CHECK_MAX_ROWS * WIDTH];
    struct norm norm = {.epsilon = 1e-3f};
    memcpy(norm.gain, sample.values[0].at, sizeof norm.gain);
    memcpy(norm.bias, sample.values[1].at, sizeof norm.bias);
    for (size_t row = 0; row < count; row++)
        memcpy(states + row * WIDTH, sample.keys[row].at, sizeof(float[WIDTH]));
    kernel->add_and_normalize(states, sample.out, count, &norm);
    bool right = true;
    for (size_t row = 0; row < count; row++) {
        double x[WIDTH];
        double mean = 0;
        double mean_square = 0;
        for (size_t i = 0; i < WIDTH; i++) {
            x[i] = (double)sample.in[row].at[i] + sample.keys[row].at[i];
            mean += x[i] / WIDTH;
            mean_square += x[i] * x[i] / WIDTH;
        }
        double deviation = sqrt(mean_square - mean * mean + norm.epsilon);
        for (size_t i = 0; i < WIDTH; i++)
            right &=
                sample.out[row].at[i] == states[row * WIDTH + i] &&
                is_near(sample.out[row].at[i], (x[i] - mean) / deviation * norm.gain[i] + norm.bias[i], 1e-5);
    }
    return right;
}

static const struct check {
    const char *name;
    bool (*passes)(const struct kernel *kernel, size_t count);
    double tolerance; /* between kernels */
} checks[] = {
    {"quantize", check_quantize, 0},
    {"multiply", check_multiply, 1e-4},
    {"attend", check_attend, 1e-4},
    {"gelu", check_gelu, 1e-5},
    {"add_and_normalize", check_normalize, 1e-5},
};

static bool agrees(const struct check *check, const struct kernel *kernel, size_t count) {
    memcpy(sample.out, sample.in, sizeof sample.out);
    bool right = check->passes(&kernel_portable, count);
    memcpy(sample.portable_out, sample.out, sizeof sample.out);
    memcpy(sample.out, sample.in, sizeof sample.out);
    right &= check->passes(kernel, count);
    /* Past `count` too, to catch a stray write. */
    for (size_t row = 0; row < CHECK_MAX_ROWS; row++)
        for (size_t i = 0; i < WIDTH; i++)
            right &= is_near(sample.out[row].at[i], sample.portable_out[row].at[i], check->tolerance);
    return right;
}

/** Returns the name of the first operation that `kernel` gets wrong, or NULL. */
static const char *kernel_fault(const struct kernel *kernel) {
    static const size_t counts[] = {1, 2, 3, 4, 5, 6, 7, 17, 37};
    memset(sample.seed, 1, sizeof sample.seed);
    make_sample();
    for (size_t i = 0; i < COUNT(checks); i++)
        for (size_t j = 0; j < COUNT(counts); j++)
            if (!agrees(&checks[i], kernel, counts[j]))
                return checks[i].name;
    return NULL;
}

#endif
