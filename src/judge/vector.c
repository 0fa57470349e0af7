#include "judge/vector.h"

#include "base/str.h"

#include <math.h>

/* Separate sums, which the compiler may keep in one vector. */
float dot(const float *a, const float *b, size_t count) {
    float sums[8] = {0};
    size_t in_lanes = count - count % COUNT(sums);
    for (size_t i = 0; i < in_lanes; i += COUNT(sums))
        for (size_t lane = 0; lane < COUNT(sums); lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    float sum = 0;
    for (size_t i = in_lanes; i < count; i++)
        sum += a[i] * b[i];
    for (size_t lane = 0; lane < COUNT(sums); lane++)
        sum += sums[lane];
    return sum;
}

void softmax(float *values, size_t count) {
    float largest = -INFINITY;
    for (size_t i = 0; i < count; i++)
        largest = fmaxf(largest, values[i]);
    float sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i] = expf(values[i] - largest);
    for (size_t i = 0; i < count; i++)
        values[i] /= sum;
}

size_t largest_first(const float *values, size_t count, size_t *indexes, size_t most) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        size_t at = found;
        found += found < most;
        for (; at > 0 && values[i] > values[indexes[at - 1]]; at--)
            if (at < most)
                indexes[at] = indexes[at - 1];
        if (at < most)
            indexes[at] = i;
    }
    return found;
}
