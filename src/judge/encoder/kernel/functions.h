#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_FUNCTIONS_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_FUNCTIONS_H

/* Part of body.h: reductions and elementary functions. */

/** Adding this rounds a float to an integer, which is left in the low bits of the sum. */
#define ROUNDER 0x1.8p23f

INLINE float lane_sum(floats v) {
    union {
        floats whole;
        quad parts[LANES / 4];
    } split = {v};
    quad sum = split.parts[0];
    UNROLLED
    for (size_t i = 1; i < LANES / 4; i++)
        sum += split.parts[i];
    sum += (quad){sum[2], sum[3], sum[0], sum[1]};
    return sum[0] + sum[1];
}

INLINE float lane_max(floats v) {
    float best = v[0];
    UNROLLED
    for (size_t i = 1; i < LANES; i++)
        best = v[i] > best ? v[i] : best;
    return best;
}

/** The Walsh-Hadamard step between lanes that are `distance` apart: their sum, then their difference. */
INLINE floats butterfly(floats v, int32_t distance) {
    ints partners = {0};
    floats signs = {0};
    UNROLLED
    for (int32_t i = 0; i < LANES; i++) {
        partners[i] = i ^ distance;
        signs[i] = i & distance ? -1 : 1;
    }
#ifdef __clang__
    floats swapped = {0};
    UNROLLED
    for (size_t i = 0; i < LANES; i++)
        swapped[i] = v[partners[i]];
#else
    floats swapped = __builtin_shuffle(v, partners);
#endif
    return v * signs + swapped;
}

/** A cast would be undefined for the NaN that damaged weights can give. */
INLINE int32_t small_integer(float x) {
    x += ROUNDER;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return (int16_t)bits;
}

/** 2^x for x <= 0, to a relative 3e-6. It stops at 2^-60, since subnormal products are slow. */
INLINE floats power_of_two(floats x) {
    x = larger(x, splat(-60));
    floats rounded = x + ROUNDER;
    floats f = x - (rounded - ROUNDER);
    floats fraction = 1 + f * (0.69312419f + f * (0.24024099f + f * (0.055906481f + f * 0.0095828733f)));
    return (floats)((words)fraction + ((words)rounded << 23));
}

#endif
