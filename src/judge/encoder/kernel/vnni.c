#include "judge/encoder/kernel/kernel.h"

#ifdef __x86_64__

#ifdef EMULATE_VNNI /* for bench/encoder_kernels.sh */
#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512/dpbusd.h>
#include <simde/x86/avx512/max.h>
#define TARGET
#define HAS(feature) true
#else
#include <immintrin.h>
#define TARGET __attribute__((target("avx512f,avx512vnni,fma")))
#define HAS(feature) __builtin_cpu_supports(feature)
#endif

#define KERNEL kernel_vnni
#define KERNEL_NAME "avx512-vnni"
#define LANES 16
#define TILE_VECTORS 4
#include "judge/encoder/kernel/vector.h"

static bool is_supported(void) {
    return HAS("avx512f") && HAS("avx512vnni");
}

INLINE floats larger(floats a, floats b) {
    return _mm512_max_ps(a, b);
}

typedef ints sums;

INLINE int32_t block_start(int32_t low_sum, int32_t high_sum) {
    return -WEIGHT_BIAS * (low_sum + high_sum);
}

INLINE sums sums_begin(int32_t start) {
    return (sums)splat_word(start);
}

INLINE sums sums_step(sums running, words weights, words activations) {
    return (sums)_mm512_dpbusd_epi32((__m512i)running, (__m512i)weights, (__m512i)activations);
}

INLINE ints sums_end(sums running) {
    return running;
}

#include "judge/encoder/kernel/body.h"

#endif
