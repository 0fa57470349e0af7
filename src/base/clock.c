#include "base/clock.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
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

int64_t clock_parse(struct str text) {
    char stamp[48];
    snprintf(stamp, sizeof(stamp), "%.*s", STR_ARG(str_slice(text, 0, sizeof(stamp) - 1)));
    struct tm parts = {0};
    char *rest = strptime(stamp, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest)
        return 0;
    double fraction = *rest == '.' ? strtod(rest, &rest) : 0;
    struct tm zone = {0};
    if (fraction >= 1 || (*rest != 'Z' && !strptime(rest, "%z", &zone)))
        return 0;
    return ((int64_t)timegm(&parts) - zone.tm_gmtoff) * SECOND_MS + llround(fraction * SECOND_MS);
}
