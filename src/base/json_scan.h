#ifndef FAREBOX_BASE_JSON_SCAN_H
#define FAREBOX_BASE_JSON_SCAN_H

/*
 * The checker's inner loop, for json_check.c alone. Transcripts are nearly all strings, with an escape
 * every few dozen bytes, so strings are passed over a block at a time, escapes and all.
 */

#include <stdbool.h>
#include <stdint.h>

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

typedef unsigned char bytes16 __attribute__((vector_size(16), aligned(1), may_alias));

/** One bit for each byte of a comparison's result. */
static inline uint64_t bits_of(bytes16 matches) {
#if defined(__SSE2__)
    return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#elif defined(__aarch64__)
    const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
    uint8x16_t weighted = vandq_u8((uint8x16_t)matches, weights);
    return vaddv_u8(vget_low_u8(weighted)) | (uint64_t)vaddv_u8(vget_high_u8(weighted)) << 8;
#else
    uint64_t bits = 0;
    for (int i = 0; i < 16; i++)
        bits |= (uint64_t)(matches[i] & 1) << i;
    return bits;
#endif
}

/** The bytes that a backslash escapes: those after a run of odd length. `*carry` is bit 64, in and out. */
static inline uint64_t escaped_by(uint64_t backslashes, uint64_t *carry) {
    const uint64_t even = 0x5555555555555555U;
    uint64_t first = *carry;
    backslashes &= ~first;
    uint64_t starts = backslashes & ~(backslashes << 1);
    /* Adding a run's lowest bit to it clears the run, and sets the bit after it. */
    uint64_t after_even_starts = (backslashes + (starts & even)) & ~backslashes;
    uint64_t sum = 0;
    *carry = __builtin_add_overflow(backslashes, starts & ~even, &sum);
    return first | (after_even_starts & ~even) | (sum & ~backslashes & even);
}

/** One bit for each of 64 bytes. */
struct block_bits {
    uint64_t backslashes;
    uint64_t quotes_or_controls;
    uint64_t common_escapes; /* the letters of those */
};

/* A macro, so that each width of vector gets the same text. */
#define CLASSIFY(name, vector, to_bits)                                                              \
    static inline struct block_bits name(const char *at) {                                           \
        struct block_bits bits = {0};                                                                \
        _Pragma("GCC unroll 4") for (size_t i = 0; i < 64; i += sizeof(vector)) {                    \
            vector block = *(const vector *)(at + i);                                                \
            vector quotes = (vector)(block == '"');                                                  \
            bits.backslashes |= to_bits((vector)(block == '\\')) << i;                               \
            bits.quotes_or_controls |= to_bits(quotes | (vector)(block < ' ')) << i;                 \
            bits.common_escapes |= to_bits(quotes | (vector)((block == 'n') | (block == 't'))) << i; \
        }                                                                                            \
        return bits;                                                                                 \
    }

CLASSIFY(classify_by_16, bytes16, bits_of)

static inline __attribute__((always_inline)) const char *
pass_over_blocks(const char *at, const char *end, struct block_bits (*classify)(const char *)) {
    uint64_t carry = 0;
    for (; end - at >= 64; at += 64) {
        struct block_bits bits = classify(at);
        uint64_t escaped = escaped_by(bits.backslashes, &carry);
        uint64_t stops =
            (bits.quotes_or_controls & ~escaped) | (escaped & ~(bits.common_escapes | bits.backslashes));
        if (stops) {
            int first = __builtin_ctzll(stops);
            return at + first - (escaped >> first & 1);
        }
    }
    return at - carry;
}

#if defined(__x86_64__)
#define WITH_AVX2 __attribute__((target("avx2")))
typedef unsigned char bytes32 __attribute__((vector_size(32), aligned(1), may_alias));

WITH_AVX2 static inline uint64_t bits_of_32(bytes32 matches) {
    return (uint32_t)_mm256_movemask_epi8((__m256i)matches);
}

WITH_AVX2 CLASSIFY(classify_by_32, bytes32, bits_of_32)

WITH_AVX2 static const char *pass_over_blocks_avx2(const char *at, const char *end) {
    return pass_over_blocks(at, end, classify_by_32);
}
#endif

/**
 * From within a string, and not within an escape, returns the first place that needs a closer look: a
 * closing quote, a control character, the backslash of a rare escape, or the last few bytes.
 */
static inline const char *pass_over_string(const char *at, const char *end) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2"))
        return pass_over_blocks_avx2(at, end);
#endif
    return pass_over_blocks(at, end, classify_by_16);
}

/** The same, but it stops at any backslash, and soon: keys and ids are short and plain. */
static inline const char *pass_over_short_string(const char *at, const char *end) {
    for (int i = 0; i < 3 && end - at >= 16; i++, at += 16) {
        bytes16 block = *(const bytes16 *)at;
        uint64_t special = bits_of((bytes16)((block == '"') | (block == '\\') | (block < ' ')));
        if (special)
            return at + __builtin_ctzll(special);
    }
    return at;
}

#endif
