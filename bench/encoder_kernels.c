/* Checks and times each kernel that this processor has. encoder_kernels.sh builds it with libc alone. */

#include "encoder/kernel_check.h"

#include <stdio.h>
#include <time.h>

enum { ROWS = 36, REPEATS = 100 };
enum operation { QUANTIZE, MULTIPLY, ATTEND, GELU, OPERATION_COUNT };

static double now_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static void lap(double *start, double *least) {
    double end = now_us();
    *least = *least > 0 ? fmin(*least, end - *start) : end - *start;
    *start = end;
}

static void print_times(const struct kernel *kernel) {
    double least[OPERATION_COUNT] = {0};
    for (size_t i = 0; i < REPEATS; i++) {
        double start = now_us();
        kernel->quantize(sample.in, ROWS, sample.blocks);
        lap(&start, &least[QUANTIZE]);
        kernel->multiply(&DENSE_FROM(sample.matrix, 0), sample.blocks, ROWS, sample.out);
        lap(&start, &least[MULTIPLY]);
        kernel->attend(sample.out, ROWS, &(struct memory){sample.keys, sample.values, ROWS});
        lap(&start, &least[ATTEND]);
        kernel->gelu(sample.out, ROWS);
        lap(&start, &least[GELU]);
    }
    printf(
        "%-12s right; us for %d rows: quantize %.1f, multiply %.1f (%.0f GMAC/s), attend %.1f, gelu %.1f\n",
        kernel->name, ROWS, least[QUANTIZE], least[MULTIPLY], ROWS * WIDTH * WIDTH / least[MULTIPLY] / 1e3,
        least[ATTEND], least[GELU]);
}

int main(void) {
    int status = 0;
    const struct kernel *kernel;
    for (size_t i = 0; (kernel = kernel_available(i)); i++) {
        const char *fault = kernel_fault(kernel);
        if (fault) {
            printf("%-12s WRONG in %s\n", kernel->name, fault);
            status = 1;
        } else {
            print_times(kernel);
        }
    }
    return status;
}
