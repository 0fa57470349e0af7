#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_KERNEL_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_KERNEL_H

#include "judge/encoder/weights.h"

/*
 * The arithmetic. It is written once, in body.h, and compiled for each instruction set by a file that
 * supplies a few primitives. A row is one token, and no row's result depends on which rows share its call.
 * This folder needs nothing but libc.
 */

/** 64 mixed and quantised activations of one row. Arrays of them are [block][row]. */
struct block {
    int32_t steps[BLOCK_STEPS];
    float scale;
    int32_t start; /* begins the sum, to cancel WEIGHT_BIAS; its form is the kernel's own */
};

/** WIDTH outputs of a dense layer. */
struct dense {
    const struct panel *panels;
    const float *scale;
    const float *bias;
    size_t blocks; /* of inputs */
};

/** The outputs of the DENSE `matrix` from number `first` on. */
#define DENSE_FROM(matrix, first)                                                     \
    ((struct dense){(matrix).panels + (first) / PANEL_OUTPUTS * DENSE_BLOCKS(matrix), \
                    (matrix).scale + (first), (matrix).bias + (first), DENSE_BLOCKS(matrix)})
#define DENSE_BLOCKS(matrix) (COUNT((matrix).panels) * PANEL_OUTPUTS / COUNT((matrix).scale))

/** One token's activations. The padding spreads a column of them over all of the cache's sets. */
struct row {
    _Alignas(CACHE_LINE) float at[WIDTH];
    char padding[CACHE_LINE];
};

enum { ROW_BLOCKS = WIDTH / BLOCK_WIDTH };

/** Attention takes queries in groups of this size, and reads keys in groups of that. */
enum { QUERY_GROUP = 16, KEY_GROUP = 8 };

/** What every query attends to. */
struct memory {
    const struct row *keys; /* readable up to a multiple of KEY_GROUP */
    const struct row *values;
    size_t count;
};

struct kernel {
    const char *name;
    bool (*is_supported)(void);
    /** Writes ROW_BLOCKS * count blocks. */
    void (*quantize)(const struct row *rows, size_t count, struct block *out);
    void (*multiply)(const struct dense *dense, const struct block *in, size_t count, struct row *out);
    /** Replaces each query by what it gathers from `memory`. */
    void (*attend)(struct row *queries, size_t count, const struct memory *memory);
    void (*gelu)(struct row *rows, size_t count);
    /** Sets both to norm(states + rows). `states` has WIDTH floats a row. */
    void (*add_and_normalize)(float *states, struct row *rows, size_t count, const struct norm *norm);
};

extern const struct kernel kernel_vnni, kernel_avx2, kernel_dotprod, kernel_neon, kernel_portable;

/** The kernels that this processor can run, fastest first; NULL past the last. */
const struct kernel *kernel_available(size_t index);

#endif
