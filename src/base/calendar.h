#ifndef FAREBOX_BASE_CALENDAR_H
#define FAREBOX_BASE_CALENDAR_H

#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"

/* Days are counted from 1 January 1970, and times are milliseconds since then. */

/** One time zone. The C library has one zone for the process, so only one calendar may be open. */
struct calendar {
    struct arena *arena;
    bool changed_zone;
    const char *former_zone;
    struct map days; /* by UTC day, as localtime is too slow to call for each request */
    const struct zone_day *latest;
};

/** `zone` is a name such as "Asia/Kolkata", or NULL for the system's. */
int calendar_open(struct calendar *calendar, struct arena *arena, const char *zone, struct error *err);
void calendar_close(struct calendar *calendar);

/** What the zone's clocks showed at `at`, as if they were on UTC. */
int64_t calendar_local(struct calendar *calendar, int64_t at);
int64_t calendar_day(struct calendar *calendar, int64_t at);

/** `first_weekday` is 0 for Sunday. */
int64_t day_week_start(int64_t day, int first_weekday);
int64_t day_month_start(int64_t day, int months_back);

/** Reads YYYYMMDD or YYYY-MM-DD. False unless there is such a day. */
bool day_parse(const char *text, int64_t *day);

/** "2027-01-02T07:18:27.148Z". Its start names a month, a day or a minute. */
char *time_iso(struct arena *arena, int64_t at);

enum { ISO_MONTH = 7, ISO_DAY = 10, ISO_MINUTE = 16 };
/** The first `length` characters of that, with a space for the T. */
const char *time_name(struct arena *arena, int64_t at, size_t length);

#endif
