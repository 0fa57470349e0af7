#ifndef FAREBOX_JUDGE_ENCODER_KERNEL_ATTENTION_H
#define FAREBOX_JUDGE_ENCODER_KERNEL_ATTENTION_H

/* Part of body.h: attention. Each lane is a query, so that softmax needs no masks and no sums across lanes.
 */

#include "judge/encoder/kernel/functions.h"

/* Eight sums in flight hide the latency of a multiply-add. */
enum { GROUP_VECTORS = QUERY_GROUP / LANES, SUMS_AT_ONCE = KEY_GROUP / GROUP_VECTORS };

/** log2(e) / sqrt(HEAD_WIDTH), so that softmax can use powers of two. */
#define SCORE_SCALE 0.25503486f

/** One number for each query of a group. */
union group {
    floats vectors[GROUP_VECTORS];
    float at[QUERY_GROUP];
};

/** Where the factors of weighted_sums lie: that of term t in sum s is in row t, column s, or the reverse. */
enum layout { TERM_PER_ROW, SUM_PER_ROW };

/** SUMS_AT_ONCE weighted sums of the same `terms`, with factors from `rows`, starting at `column`. */
INLINE void weighted_sums(const union group *terms, size_t count, const struct row *rows, size_t column,
                          enum layout layout, union group *out) {
    floats running[SUMS_AT_ONCE][GROUP_VECTORS] = {0};
    for (size_t t = 0; t < count; t++) {
        UNROLLED
        for (size_t s = 0; s < SUMS_AT_ONCE; s++) {
            float factor = layout == TERM_PER_ROW ? rows[t].at[column + s] : rows[s].at[column + t];
            UNROLLED
            for (size_t v = 0; v < GROUP_VECTORS; v++)
                running[s][v] += terms[t].vectors[v] * factor;
        }
    }
    UNROLLED
    for (size_t s = 0; s < SUMS_AT_ONCE; s++) {
        UNROLLED
        for (size_t v = 0; v < GROUP_VECTORS; v++)
            out[s].vectors[v] = running[s][v];
    }
}

/** Turns scores into softmax's numerators, and gives the reciprocals of its denominators. */
INLINE void exponentiate(union group *scores, size_t count, union group *reciprocal) {
    for (size_t v = 0; v < GROUP_VECTORS; v++) {
        floats peak = scores[0].vectors[v];
        for (size_t key = 1; key < count; key++)
            peak = larger(peak, scores[key].vectors[v]);
        floats total = {0};
        for (size_t key = 0; key < count; key++) {
            floats weight = power_of_two((scores[key].vectors[v] - peak) * SCORE_SCALE);
            scores[key].vectors[v] = weight;
            total += weight;
        }
        reciprocal->vectors[v] = 1 / total;
    }
}

/** One head, whose numbers start at `column`, for at most QUERY_GROUP queries. */
INLINE void attend_group(struct row *queries, size_t count, const struct memory *memory, size_t column) {
    union group head[HEAD_WIDTH] = {0};
    for (size_t q = 0; q < count; q++) {
        UNROLLED
        for (size_t i = 0; i < HEAD_WIDTH; i++)
            head[i].at[q] = queries[q].at[column + i];
    }

    union group scores[ENCODER_MAX_TOKENS];
    for (size_t key = 0; key < memory->count; key += SUMS_AT_ONCE)
        weighted_sums(head, HEAD_WIDTH, memory->keys + key, column, SUM_PER_ROW, scores + key);
    union group reciprocal;
    exponentiate(scores, memory->count, &reciprocal);
    for (size_t i = 0; i < HEAD_WIDTH; i += SUMS_AT_ONCE)
        weighted_sums(scores, memory->count, memory->values, column + i, TERM_PER_ROW, head + i);

    for (size_t q = 0; q < count; q++) {
        UNROLLED
        for (size_t i = 0; i < HEAD_WIDTH; i++)
            queries[q].at[column + i] = head[i].at[q] * reciprocal.at[q];
    }
}

static TARGET void attend(struct row *queries, size_t count, const struct memory *memory) {
    if (memory->count == 0)
        return;
    for (size_t column = 0; column < WIDTH; column += HEAD_WIDTH)
        for (size_t first = 0; first < count; first += QUERY_GROUP)
            attend_group(queries + first, count - first < QUERY_GROUP ? count - first : QUERY_GROUP, memory,
                         column);
}

#endif
