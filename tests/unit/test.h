#ifndef FAREBOX_TESTS_TEST_H
#define FAREBOX_TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Farebox has a fail() of its own. */
#undef fail

#define TEST(name) static void name(void **state __attribute__((unused)))

/** SplitMix64: property tests are seeded, so that a failure repeats. */
static inline uint64_t random_below(uint64_t *seed, uint64_t bound) {
    uint64_t z = *seed += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return (z ^ (z >> 31)) % bound;
}

#endif
