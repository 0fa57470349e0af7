#ifndef FAREBOX_BASE_CLOCK_H
#define FAREBOX_BASE_CLOCK_H

#include "base/str.h"

enum { SECOND_MS = 1000, MINUTE_MS = 60 * SECOND_MS, HOUR_MS = 60 * MINUTE_MS, DAY_MS = 24 * HOUR_MS };

/** Milliseconds since 1970, plus those in the file that FAREBOX_CLOCK names, by which tests move time on. */
int64_t clock_now_ms(void);

/** Microseconds on a clock that never jumps, for measuring delays. */
int64_t clock_ticks_us(void);

/** Reads "2027-01-02T07:18:27.148Z", or the same with an offset. Returns 0 for anything else. */
int64_t clock_parse(struct str text);

#endif
