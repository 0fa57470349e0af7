#include "view/format.h"

#include "base/clock.h"
#include "money/price.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *format_model(struct arena *arena, const char *id) {
    struct str name = model_core_id(id);
    if (str_starts_with(name, "claude-"))
        name = str_skip(name, strlen("claude-"));
    return name.len ? arena_copy(arena, name) : "own model";
}

const char *format_choice(struct arena *arena, const char *model, const char *effort) {
    const char *name = format_model(arena, model);
    return effort ? arena_printf(arena, "%s, %s effort", name, effort) : name;
}

const char *format_usd(struct arena *arena, double usd) {
    if (isnan(usd))
        return "unpriced";
    int decimals = usd != 0 && fabs(usd) < 0.01 ? 4 + 2 * (fabs(usd) < 0.0001) : 2;
    return arena_printf(arena, "%s$%.*f", usd < 0 ? "-" : "", decimals, fabs(usd));
}

const char *format_tokens(struct arena *arena, int64_t tokens) {
    static const char *const units[] = {"", "k", "M", "B", "T"};
    double amount = (double)tokens;
    size_t unit = 0;
    for (; amount >= 999.5 && unit + 1 < COUNT(units); unit++)
        amount /= 1000;
    return arena_printf(arena, "%.*f%s", unit ? (amount < 9.995) + (amount < 99.95) : 0, amount, units[unit]);
}

const char *format_percent(struct arena *arena, double share) {
    return isnan(share) ? "-" : arena_printf(arena, "%.1f%%", 100 * share);
}

const char *format_delay(struct arena *arena, int64_t microseconds) {
    return arena_printf(arena, "%.1f ms", (double)microseconds / 1000);
}

const char *format_span(struct arena *arena, int64_t milliseconds) {
    if (milliseconds < MINUTE_MS)
        return arena_printf(arena, "%" PRId64 " s", milliseconds > 0 ? milliseconds / SECOND_MS : 0);
    if (milliseconds < 2 * HOUR_MS)
        return arena_printf(arena, "%" PRId64 " min", milliseconds / MINUTE_MS);
    if (milliseconds < 2 * DAY_MS)
        return arena_printf(arena, "%" PRId64 " h", milliseconds / HOUR_MS);
    return format_count(arena, milliseconds / DAY_MS, "day");
}

const char *format_wait(struct arena *arena, int64_t milliseconds) {
    return format_span(arena, (milliseconds + MINUTE_MS - 1) / MINUTE_MS * MINUTE_MS);
}

const char *format_count(struct arena *arena, int64_t count, const char *noun) {
    return arena_printf(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}
