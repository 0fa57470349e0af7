/* FIPS 180-4. */
#include "base/sha256.h"

#include <inttypes.h>
#include <math.h>

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8, ROUNDS = 64, STATE_WORDS = 8, BLOCK_WORDS = 16 };

/* The standard's constants are the first 32 bits of the fractions of the primes' roots. */
static void fill_constants(uint32_t *words, size_t count, double (*root)(double)) {
    for (unsigned n = 2; count; n++) {
        unsigned divisor = 2;
        while (n % divisor)
            divisor++;
        if (divisor == n) {
            *words++ = (uint32_t)ldexp(fmod(root(n), 1), 32);
            count--;
        }
    }
}

static uint32_t rotate(uint32_t word, int bits) {
    return word >> bits | word << (32 - bits);
}

static void add_block(uint32_t *state, const uint32_t *constants, const unsigned char *block) {
    uint32_t w[ROUNDS] = {0};
    for (size_t i = 0; i < BLOCK_BYTES; i++)
        w[i / 4] = w[i / 4] << 8 | block[i];
    for (size_t i = BLOCK_WORDS; i < ROUNDS; i++)
        w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
               (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
    uint32_t v[STATE_WORDS];
    for (size_t i = 0; i < STATE_WORDS; i++)
        v[i] = state[i];
    for (size_t round = 0; round < ROUNDS; round++) {
        uint32_t first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + constants[round] + w[round];
        uint32_t second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        for (size_t i = STATE_WORDS - 1; i > 0; i--)
            v[i] = v[i - 1];
        v[4] += first;
        v[0] = first + second;
    }
    for (size_t i = 0; i < STATE_WORDS; i++)
        state[i] += v[i];
}

const char *sha256_hex(struct arena *arena, struct str text) {
    uint32_t state[STATE_WORDS];
    uint32_t constants[ROUNDS];
    fill_constants(state, STATE_WORDS, sqrt);
    fill_constants(constants, ROUNDS, cbrt);
    struct buf bytes = {0};
    buf_add(&bytes, text);
    buf_add_char(&bytes, '\x80');
    while ((bytes.len + LENGTH_BYTES) % BLOCK_BYTES)
        buf_add_char(&bytes, 0);
    for (int shift = 56; shift >= 0; shift -= 8)
        buf_add_char(&bytes, (char)((uint64_t)text.len * 8 >> shift));
    for (size_t at = 0; at < bytes.len; at += BLOCK_BYTES)
        add_block(state, constants, (const unsigned char *)bytes.ptr + at);
    buf_truncate(&bytes, 0);
    for (size_t i = 0; i < STATE_WORDS; i++)
        buf_printf(&bytes, "%08" PRIx32, state[i]);
    return buf_finish(&bytes, arena);
}
