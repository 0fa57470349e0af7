#include "base/calendar.h"

#include "base/clock.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

/* No zone changes its clocks twice in a day. */
struct zone_day {
    int64_t start;
    int64_t change_at;
    int64_t offset_before;
    int64_t offset_after;
};

/* The C library takes a name that it does not know for UTC, without a word. */
static bool is_zone(struct arena *arena, const char *zone) {
    struct str bytes;
    struct error absent;
    file_map(arena_printf(arena, "%s/%s", or_else(getenv("TZDIR"), "/usr/share/zoneinfo"), zone), &bytes,
             &absent);
    bool known = str_starts_with(bytes, "TZif");
    file_unmap(bytes);
    return known;
}

int calendar_open(struct calendar *calendar, struct arena *arena, const char *zone, struct error *err) {
    *calendar = (struct calendar){.arena = arena};
    if (zone) {
        bool utc = strcasecmp(zone, "UTC") == 0;
        if (!utc && !is_zone(arena, zone))
            return fail(err, "unknown time zone \"%.60s\"; use a name such as UTC or Europe/Paris", zone);
        const char *former = getenv("TZ");
        calendar->former_zone = former ? arena_copy(arena, str_from(former)) : NULL;
        calendar->changed_zone = true;
        setenv("TZ", utc ? "UTC0" : arena_printf(arena, ":%s", zone), 1);
    }
    tzset();
    return 0;
}

void calendar_close(struct calendar *calendar) {
    if (calendar->former_zone)
        setenv("TZ", calendar->former_zone, 1);
    else if (calendar->changed_zone)
        unsetenv("TZ");
    map_free(&calendar->days);
}

static int64_t rounded_down(int64_t value, int64_t unit) {
    return value / unit - (value % unit < 0);
}

static int64_t offset_at(int64_t at) {
    struct tm local = {0};
    localtime_r(&(time_t){rounded_down(at, SECOND_MS)}, &local);
    return local.tm_gmtoff * SECOND_MS;
}

static const struct zone_day *zone_day(struct calendar *calendar, int64_t utc_day) {
    struct zone_day *day = map_get(&calendar->days, (uint64_t)utc_day);
    if (day)
        return day;
    int64_t start = utc_day * DAY_MS;
    day = ARENA_NEW(calendar->arena, struct zone_day, 1);
    *day = (struct zone_day){start, start + DAY_MS, offset_at(start), offset_at(start + DAY_MS)};
    for (int64_t before = start; day->offset_before != day->offset_after && day->change_at - before > 1;) {
        int64_t middle = before + (day->change_at - before) / 2;
        *(offset_at(middle) == day->offset_before ? &before : &day->change_at) = middle;
    }
    map_put(&calendar->days, (uint64_t)utc_day, day);
    return day;
}

int64_t calendar_local(struct calendar *calendar, int64_t at) {
    const struct zone_day *day = calendar->latest;
    if (!day || at < day->start || at >= day->start + DAY_MS)
        day = calendar->latest = zone_day(calendar, rounded_down(at, DAY_MS));
    return at + (at < day->change_at ? day->offset_before : day->offset_after);
}

int64_t calendar_day(struct calendar *calendar, int64_t at) {
    return rounded_down(calendar_local(calendar, at), DAY_MS);
}

int64_t day_week_start(int64_t day, int first_weekday) {
    enum { WEEKDAY_OF_DAY_ZERO = 4 };
    int64_t shift = WEEKDAY_OF_DAY_ZERO - first_weekday;
    return 7 * rounded_down(day + shift, 7) - shift;
}

static struct tm fields_of(int64_t at) {
    struct tm fields = {0};
    gmtime_r(&(time_t){rounded_down(at, SECOND_MS)}, &fields);
    return fields;
}

int64_t day_month_start(int64_t day, int months_back) {
    struct tm fields = fields_of(day * DAY_MS);
    fields.tm_mday = 1;
    fields.tm_mon -= months_back;
    return timegm(&fields) / (DAY_MS / SECOND_MS);
}

bool day_parse(const char *text, int64_t *day) {
    struct tm asked = {0};
    bool dashed = strchr(text, '-');
    const char *end = strptime(text, dashed ? "%Y-%m-%d" : "%Y%m%d", &asked);
    struct tm found = asked; /* timegm turns 30 February into a day of March */
    *day = timegm(&found) / (DAY_MS / SECOND_MS);
    return end && !*end && strlen(text) == strlen(dashed ? "YYYY-MM-DD" : "YYYYMMDD") &&
           found.tm_mday == asked.tm_mday;
}

char *time_iso(struct arena *arena, int64_t at) {
    struct tm t = fields_of(at);
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", t.tm_year + 1900, t.tm_mon + 1,
                        t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec,
                        (int)(at - rounded_down(at, SECOND_MS) * SECOND_MS));
}

const char *time_name(struct arena *arena, int64_t at, size_t length) {
    char *name = time_iso(arena, at);
    name[ISO_DAY] = ' ';
    name[length] = '\0';
    return name;
}
