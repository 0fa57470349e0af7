#include "judge/encoder/kernel/kernel.h"

#ifdef __x86_64__

#include <immintrin.h>

#define KERNEL kernel_avx2
#define KERNEL_NAME "avx2"
#define TARGET __attribute__((target("avx2,fma")))
#define LANES 8
#define TILE_VECTORS 2
#include "judge/encoder/kernel/vector.h"

static bool is_supported(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
}

INLINE floats larger(floats a, floats b) {
    return _mm256_max_ps(a, b);
}

/* 16 bits for each half of a block. They may wrap on the way, but the final sums fit. */
typedef uint16_t sums __attribute__((vector_size(32)));

#define block_start start_of_halves

INLINE sums sums_begin(int32_t start) {
    return (sums)splat_word(start);
}

INLINE sums sums_step(sums running, words weights, words activations) {
    running += (sums)_mm256_maddubs_epi16((__m256i)weights, (__m256i)activations);
    /* Stops the compiler from regrouping the additions, for which there are too few registers. */
    __asm__("" : "+x"(running));
    return running;
}

INLINE ints sums_end(sums running) {
    return (ints)_mm256_madd_epi16((__m256i)running, _mm256_set1_epi16(1));
}

#include "judge/encoder/kernel/body.h"

#endif
