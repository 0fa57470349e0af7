#ifndef FAREBOX_BASE_JSON_SCAN_H
#define FAREBOX_BASE_JSON_SCAN_H

/*
 * The checker's inner loop, for json_check.c alone. Transcripts are nearly all strings, with an escape
 * every few dozen bytes, so strings are passed over a block at a time, escapes and all.
 */

#include <stdbool.h>
#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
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

/**
 * From within a string, and not within an escape, returns the first place that needs a closer look: a
 * closing quote, a control character, the backslash of a rare escape, or the last few bytes.
 */
static inline const char *pass_over_string(const char *at, const char *end) {
    /* Keys and ids are short and plain. */
    for (int i = 0; i < 3 && end - at >= 16; i++, at += 16) {
        bytes16 block = *(const bytes16 *)at;
        uint64_t special = bits_of((bytes16)((block == '"') | (block == '\\') | (block < ' ')));
        if (special && at[__builtin_ctzll(special)] != '\\')
            return at + __builtin_ctzll(special);
        if (special)
            break;
    }
    uint64_t carry = 0;
    for (; end - at >= 64; at += 64) {
        uint64_t backslashes = 0;
        uint64_t quotes_or_controls = 0;
        uint64_t common = 0;
#pragma GCC unroll 4
        for (int i = 0; i < 64; i += 16) {
            bytes16 block = *(const bytes16 *)(at + i);
            bytes16 quotes = (bytes16)(block == '"');
            backslashes |= bits_of((bytes16)(block == '\\')) << i;
            quotes_or_controls |= bits_of(quotes | (bytes16)(block < ' ')) << i;
            common |= bits_of(quotes | (bytes16)((block == 'n') | (block == 't'))) << i;
        }
        uint64_t escaped = escaped_by(backslashes, &carry);
        uint64_t stops = (quotes_or_controls & ~escaped) | (escaped & ~(common | backslashes));
        if (stops) {
            int first = __builtin_ctzll(stops);
            return at + first - (escaped >> first & 1);
        }
    }
    return at - carry;
}

#endif
