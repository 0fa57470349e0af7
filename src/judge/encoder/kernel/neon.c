#include "judge/encoder/kernel/kernel.h"

#ifdef __aarch64__

#define KERNEL kernel_neon
#define KERNEL_NAME "neon"
#define TARGET
#define TILE_VECTORS 2
#include "judge/encoder/kernel/arm.h"

static bool is_supported(void) {
    return true;
}

/* 16 bits for each byte of a step. */
typedef struct {
    int16x8_t low, high;
} sums;

INLINE sums sums_begin(int32_t start) {
    (void)start;
    return (sums){vdupq_n_s16(0), vdupq_n_s16(0)};
}

INLINE sums sums_step(sums running, words weights, words activations) {
    int8x16_t w = without_bias(weights);
    int8x16_t x = (int8x16_t)activations;
    return (sums){vmlal_s8(running.low, vget_low_s8(w), vget_low_s8(x)), vmlal_high_s8(running.high, w, x)};
}

INLINE ints sums_end(sums running) {
    return (ints)vpaddlq_s16(vpaddq_s16(running.low, running.high));
}

#include "judge/encoder/kernel/body.h"

#endif
