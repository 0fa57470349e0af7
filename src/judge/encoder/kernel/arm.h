#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_ARM_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_ARM_H

/* The primitives that both Arm kernels share. */

#include <arm_neon.h>

#define LANES 4
#include "judge/encoder/kernel/vector.h"

INLINE floats larger(floats a, floats b) {
    return (floats)vmaxq_f32((float32x4_t)a, (float32x4_t)b);
}

/* Arm multiplies signed bytes, so the bias comes off the weights and no sum has to cancel it. */
INLINE int8x16_t without_bias(words weights) {
    return (int8x16_t)(weights ^ 0x80808080U);
}

#define block_start(low_sum, high_sum) 0

#endif
