#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_VECTOR_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_VECTOR_H

#include "judge/encoder/kernel/kernel.h"

#include <string.h>

/* Vectors of LANES numbers, for functions with the attributes TARGET. The includer defines both. */

#define INLINE static inline __attribute__((always_inline)) TARGET

/* Arrays can live in registers only if the loops over them are UNROLLED, and those around them ROLLED. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES)));
typedef float quad __attribute__((vector_size(16)));

INLINE floats load(const float *from) {
    floats v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE words load_words(const void *from) {
    words v;
    memcpy(&v, from, sizeof v);
    return v;
}

INLINE void store(float *to, floats v) {
    memcpy(to, &v, sizeof v);
}

INLINE floats splat(float x) {
    return x - (floats){0};
}

INLINE words splat_word(int32_t x) {
    return (uint32_t)x + (words){0};
}

INLINE floats magnitude(floats v) {
    return (floats)((ints)v & INT32_MAX);
}

/** The `start` of a block for kernels that sum its halves apart, in 16 bits each. */
INLINE int32_t start_of_halves(int32_t low_sum, int32_t high_sum) {
    return (int32_t)((uint16_t)(-WEIGHT_BIAS * low_sum) | (uint32_t)(-WEIGHT_BIAS * high_sum) << 16);
}

#endif
