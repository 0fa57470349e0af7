#include "base/clock.h"

#include "base/file.h"

#include <stdlib.h>
#include <time.h>

static int64_t microseconds(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t clock_now_ms(void) {
    const char *path = getenv("FAREBOX_CLOCK");
    struct buf shift = {0};
    struct error none;
    int64_t shift_ms = is_set(path) && file_read(path, MIB, &shift, &none) == 0 && shift.len
                           ? strtoll(shift.ptr, NULL, 10)
                           : 0;
    buf_free(&shift);
    return microseconds(CLOCK_REALTIME) / 1000 + shift_ms;
}

int64_t clock_ticks_us(void) {
    return microseconds(CLOCK_MONOTONIC);
}

/* Takes `count` digits and then one of `followers`, if there are any. Gives -1 for anything else. */
static int64_t take_number(struct str *rest, size_t count, const char *followers) {
    int64_t number = 0;
    for (size_t i = 0; i < count; i++) {
        if (i >= rest->len || rest->ptr[i] < '0' || rest->ptr[i] > '9')
            return -1;
        number = 10 * number + (rest->ptr[i] - '0');
    }
    if (followers &&
        (count >= rest->len || (rest->ptr[count] != followers[0] && rest->ptr[count] != followers[1])))
        return -1;
    size_t taken = count + (followers != NULL);
    *rest = (struct str){rest->ptr + taken, rest->len - taken};
    return number;
}

/* The year is taken to start in March, which puts the leap day last. */
static int64_t days_since_1970(int64_t year, int64_t month, int64_t day) {
    year -= month <= 2;
    int64_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return 365 * year + year / 4 - year / 100 + year / 400 + day_of_year - 719468;
}

/* strptime and timegm would be a tenth of an import's time, and take a lock. */
int64_t clock_parse(struct str text) {
    int64_t year = take_number(&text, 4, "--");
    int64_t month = take_number(&text, 2, "--");
    int64_t day = take_number(&text, 2, "T ");
    int64_t hour = take_number(&text, 2, "::");
    int64_t minute = take_number(&text, 2, "::");
    int64_t second = take_number(&text, 2, NULL);
    if (year < 1970 || month < 1 || month > 12 || day < 1 || day > 31 || hour < 0 || minute < 0 || second < 0)
        return 0;
    int64_t time =
        days_since_1970(year, month, day) * DAY_MS + hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS;
    if (take_number(&text, 0, ".,") == 0) {
        for (int64_t scale = 100, digit; (digit = take_number(&text, 1, NULL)) >= 0; scale /= 10)
            time += digit * scale;
    }
    int64_t sign = text.len && text.ptr[0] == '-' ? -1 : 1;
    if (take_number(&text, 0, "+-") < 0)
        return time;
    int64_t zone_hours = take_number(&text, 2, NULL);
    take_number(&text, 0, "::");
    int64_t zone_minutes = text.len ? take_number(&text, 2, NULL) : 0;
    return zone_hours < 0 || zone_minutes < 0
               ? 0
               : time - sign * (zone_hours * HOUR_MS + zone_minutes * MINUTE_MS);
}
