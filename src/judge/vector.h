#ifndef FAREBOX_JUDGE_VECTOR_H
#define FAREBOX_JUDGE_VECTOR_H

#include <stddef.h>

/* The arithmetic that the heads share. */

float dot(const float *a, const float *b, size_t count);
void softmax(float *values, size_t count);

#endif
