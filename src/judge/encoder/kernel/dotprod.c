#include "judge/encoder/kernel/kernel.h"

#ifdef __aarch64__

#ifdef __linux__
#include <sys/auxv.h>
#endif

#define KERNEL kernel_dotprod
#define KERNEL_NAME "neon-dotprod"
#if defined(__ARM_FEATURE_DOTPROD)
#define TARGET
#elif defined(__clang__)
#define TARGET __attribute__((target("dotprod")))
#else
#define TARGET __attribute__((target("arch=armv8.2-a+dotprod")))
#endif
#define TILE_VECTORS 4
#include "judge/encoder/kernel/arm.h"

static bool is_supported(void) {
#if defined(__APPLE__) || defined(__ARM_FEATURE_DOTPROD)
    return true;
#elif defined(__linux__)
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
#else
    return false;
#endif
}

typedef ints sums;

INLINE sums sums_begin(int32_t start) {
    (void)start;
    return (sums){0};
}

INLINE sums sums_step(sums running, words weights, words activations) {
    /* Before version 16, clang hides vdotq_s32 unless the whole file is built for it. */
    __asm__("sdot %0.4s, %1.16b, %2.16b" : "+w"(running) : "w"(without_bias(weights)), "w"(activations));
    return running;
}

INLINE ints sums_end(sums running) {
    return running;
}

#include "judge/encoder/kernel/body.h"

#endif
