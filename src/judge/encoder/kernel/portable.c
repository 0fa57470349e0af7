#define KERNEL kernel_portable
#define KERNEL_NAME "portable"
#define TARGET
#define LANES 4
#define TILE_VECTORS 2
#include "judge/encoder/kernel/vector.h"

static bool is_supported(void) {
    return true;
}

INLINE floats larger(floats a, floats b) {
    ints is_a = a > b;
    return (floats)(((ints)a & is_a) | ((ints)b & ~is_a));
}

/* 16 bits for each half of a block. They may wrap on the way, but the final sums fit. */
typedef uint16_t sums __attribute__((vector_size(16)));
typedef int16_t shorts __attribute__((vector_size(16)));

#define block_start start_of_halves

INLINE sums sums_begin(int32_t start) {
    return (sums)splat_word(start);
}

INLINE sums high_bytes(sums pairs) {
    return (sums)((shorts)pairs >> 8);
}

INLINE sums sums_step(sums running, words weights, words activations) {
    sums w = (sums)weights;
    sums x = (sums)activations;
    return running + (w & 0xFF) * high_bytes(x << 8) + (w >> 8) * high_bytes(x);
}

INLINE ints sums_end(sums running) {
    return ((ints)((words)running << 16) >> 16) + ((ints)running >> 16);
}

#include "judge/encoder/kernel/body.h"
