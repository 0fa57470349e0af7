#include "base/clock.h"

#include <time.h>

static int64_t microseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t clock_now_ms(void) {
    return microseconds(CLOCK_REALTIME) / 1000;
}

int64_t clock_ticks_us(void) {
    return microseconds(CLOCK_MONOTONIC);
}
