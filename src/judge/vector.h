#ifndef FAREBOX_JUDGE_VECTOR_H
#define FAREBOX_JUDGE_VECTOR_H

#include <stddef.h>

/* The arithmetic that the heads share. */

float dot(const float *a, const float *b, size_t count);
void softmax(float *values, size_t count);

/** Writes the indexes of the `most` largest values, the earlier of equal ones first, and returns how many. */
size_t largest_first(const float *values, size_t count, size_t *indexes, size_t most);

#endif
