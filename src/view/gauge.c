#include "view/gauge.h"

#include "base/clock.h"
#include "view/format.h"

#include <math.h>

enum tone tone_by(double used, double warning, double bad) {
    if (used >= bad)
        return TONE_BAD;
    return used >= warning ? TONE_WARNING : TONE_GOOD;
}

static void add_route(struct view *line, const struct gauge *gauge) {
    struct arena *arena = line->arena;
    const char *effort = effort_level_name(gauge->effort);
    const char *state = gauge->active ? gauge->preset : "off";
    bool overruled =
        gauge->reason == REASON_HELD || gauge->reason == REASON_PINNED || gauge->reason == REASON_REFUSED;
    struct view *route = view_text(line, "model", NULL, gauge->model);
    route->text = arena_printf(arena, "%s: %s%s%s%s", gauge->preset ? state : "settings damaged",
                               format_model(arena, gauge->model), effort ? " " : "", or_else(effort, ""),
                               overruled ? arena_printf(arena, " (%s)", reasons[gauge->reason].name) : "");
    route->tone = gauge->routed ? TONE_STRONG : TONE_PLAIN;
    view_datum(line, "effort", effort);
    view_datum(line, "preset", gauge->preset);
    view_flag(line, "enabled", NULL, gauge->active, NULL);
}

static void add_cache(struct view *line, const struct gauge *gauge, int64_t now) {
    struct arena *arena = line->arena;
    int64_t left = gauge->cache_expires_at - now;
    if (!gauge->cache_expires_at || gauge->compacted)
        return;
    struct view *cache = view_count(line, "cache_seconds_left", NULL, left > 0 ? left / SECOND_MS : 0);
    cache->text = left > 0 ? arena_printf(arena, "cache %s", format_span(arena, left))
                           : arena_printf(arena, "cache cold %s", format_usd(arena, gauge->cold_usd));
    int64_t soon = cache_last_minutes_ms(gauge->cache_lifetime_ms);
    cache->tone = tone_by((double)-left, (double)-soon, 0);
    view_number(line, "cold_usd", NULL, gauge->cold_usd, NULL);
}

static void add_context(struct view *line, const struct gauge *gauge) {
    const struct host_gauge *host = &gauge->host;
    if (gauge->compacted) {
        view_flag(line, "compacted", NULL, true, "context just compacted");
        return;
    }
    if (isnan(host->context_percent))
        return;
    /* A host compacts well before its window is full. */
    double used = host->compacts_at ? 100 * (double)host->context_tokens / (double)host->compacts_at
                                    : host->context_percent;
    const char *text =
        arena_printf(line->arena, "context %.0fk, %.0f%% (%.0f%% %s)", (double)host->context_tokens / 1000,
                     host->context_percent, fmax(100 - used, 0),
                     host->compacts_at ? "until compaction" : "of the window left");
    view_number(line, "context_percent", NULL, host->context_percent, text)->tone = tone_by(used, 60, 85);
    view_count(line, "context_tokens", NULL, host->context_tokens);
}

static void add_usd(struct view *line, const char *key, const char *word, double usd) {
    view_number(line, key, NULL, usd,
                isnan(usd) ? NULL : arena_printf(line->arena, "%s %s", word, format_usd(line->arena, usd)));
}

struct view *limit_view(struct view *line, const char *key, const char *word, double percent) {
    struct view *limit =
        view_number(line, key, NULL, percent,
                    isnan(percent) ? NULL : arena_printf(line->arena, "%s %.0f%%", word, percent));
    limit->tone = tone_by(percent, 70, 90);
    return limit;
}

void gauge_view(struct view *parent, const struct gauge *gauge, int64_t now) {
    struct view *line = view_strip(parent);
    bool subscribed = host_gauge_is_subscription(&gauge->host);
    add_route(line, gauge);
    add_cache(line, gauge, now);
    add_context(line, gauge);
    add_usd(line, "last_usd", "last", gauge->last_prompt_usd);
    add_usd(line, "total_usd", subscribed ? "total at API prices" : "total", gauge->host.total_usd);
    limit_view(line, "five_hour_percent", "5h", gauge->host.five_hour_percent);
    limit_view(line, "seven_day_percent", "7d", gauge->host.seven_day_percent);
}
