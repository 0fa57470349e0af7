#include "view/band.h"

#include "base/clock.h"
#include "view/coach.h"
#include "view/cost_cells.h"
#include "view/format.h"
#include "view/gauge.h"

#include <inttypes.h>

/* What goes first when the band is narrow comes last. */
enum {
    KEPT,
    DROPS_NEAR_LIMITS,
    DROPS_LAST,
    DROPS_TOTAL,
    DROPS_LIMITS,
    DROPS_SAVED,
    DROPS_ROUTE_SUMMARY,
    DROPS_OTHER_ROUTES
};

static enum tone route_tone(const char *route) {
    if (same_text(route, "plan"))
        return TONE_TEAL;
    return same_text(route, "main") ? TONE_ACCENT : TONE_BLUE;
}

static const char *grounds_of(const struct last_request *last) {
    static const char *const words[REASON_COUNT] = {
        [REASON_UNSURE] = "unsure",       [REASON_CEILING] = "ceiling",
        [REASON_HELD] = "held",           [REASON_AHEAD] = "held",
        [REASON_PINNED] = "pinned",       [REASON_NAMED] = "named",
        [REASON_TOO_LARGE] = "too large", [REASON_REFUSED] = "refused",
        [REASON_ESCALATED] = "escalated", [REASON_HANDED_ON] = "delegated",
        [REASON_DESCRIBED] = "described", [REASON_INSTRUCTED] = "instructed",
        [REASON_CHOSEN] = "chosen",       [REASON_ORDINARY] = "ordinary",
        [REASON_STYLING] = "styling",     [REASON_FALLBACK] = "fallback",
    };
    return last->reason == REASON_JUDGED ? last->bucket : words[last->reason];
}

static void add_route_taken(struct view *line, const struct vitals *v) {
    struct arena *arena = line->arena;
    const struct last_request *last = &v->conversation->last_request;
    const char *route = or_else(last->route, v->conversation->plan_mode ? "plan" : "main");
    const char *model = or_else(last->model, v->model);
    const char *effort = effort_level_name(last->effort);
    view_flag(line, "enabled", NULL, v->active,
              v->active ? arena_printf(arena, "● %s", route) : "○ routing off")
        ->tone = v->active ? route_tone(route) : TONE_WARNING;
    view_datum(line, "route", route);
    view_datum(line, "effort", effort);
    struct view *choice = view_text(line, "model", NULL, model);
    choice->text =
        arena_printf(arena, "%s%s%s", format_model(arena, model), effort ? " " : "", or_else(effort, ""));
    choice->tone = TONE_STRONG;
    choice->joined = v->active;
    const char *grounds = v->active ? grounds_of(last) : NULL;
    struct view *why = view_text(line, "why", NULL, grounds);
    why->text = grounds ? arena_printf(arena, "(%s)", grounds) : NULL;
    why->tone = last->reason == REASON_JUDGED ? TONE_DIM : TONE_WARNING;
    why->joined = true;
}

static void add_routes(struct view *line, const struct policy *policy) {
    static const char *const names[] = {"main", "plan", "sub:*"};
    struct arena *arena = line->arena;
    struct view *preset = view_text(line, "preset", NULL, policy->preset);
    preset->text = arena_printf(arena, "preset %s", policy->customised ? "custom" : policy->preset);
    preset->tone = TONE_DIM;
    preset->expendable = DROPS_ROUTE_SUMMARY;
    for (size_t i = 0; i < COUNT(names) && policy->route_count; i++) {
        struct route route = policy_route(policy, names[i]);
        const char *model = format_model(arena, or_else(route.model, "inherit"));
        bool tells_effort = route.effort != EFFORT_INHERIT && !same_text(model, effort_names[route.effort]);
        view_line(line, TONE_DIM, "%s %s%s%s", i == 2 ? "subagents" : names[i], model,
                  tells_effort ? "/" : "", tells_effort ? effort_names[route.effort] : "")
            ->expendable = DROPS_OTHER_ROUTES + (int)i;
    }
}

static void add_cache(struct view *line, const struct vitals *v) {
    struct arena *arena = line->arena;
    double cold_usd = vitals_cold_usd(v, vitals_next_model(v), v->context_tokens);
    if (!v->cache.tokens) {
        view_line(line, TONE_DIM, "cache empty");
        return;
    }
    view_line(line, TONE_DIM, "cache");
    double hits = v->conversation->last_request.hit_rate;
    bool tells_hits = v->warm_for_ms && v->conversation->last_request.route;
    struct view *rate = view_number(line, "hit_rate", NULL, hits,
                                    tells_hits ? arena_printf(arena, "%.0f%%", 100 * hits) : NULL);
    rate->tone = tone_by(-hits, -0.8, -0.5);
    rate->joined = true;
    struct view *timer = view_count(line, "cache_seconds_left", NULL, v->warm_for_ms / SECOND_MS);
    timer->text = v->warm_for_ms
                      ? arena_printf(arena, "%" PRId64 "m", (v->warm_for_ms + MINUTE_MS - 1) / MINUTE_MS)
                      : arena_printf(arena, "cold %s", format_usd(arena, cold_usd));
    timer->tone = tone_by((double)-v->warm_for_ms, (double)-cache_last_minutes_ms(v->lifetime_ms), 0);
    timer->joined = true;
    view_number(line, "cold_usd", NULL, cold_usd, NULL);
}

static void add_context(struct view *line, const struct vitals *v) {
    struct arena *arena = line->arena;
    view_line(line, TONE_DIM, "context");
    struct view *size = view_count(line, "context_tokens", NULL, v->context_tokens);
    size->text = arena_printf(arena, "%s/%s", format_tokens(arena, v->context_tokens),
                              format_tokens(arena, v->compacts_at));
    size->tone = tone_by(vitals_fullness(v), FILLING, NEARLY_FULL);
    size->joined = true;
    view_count(line, "compacts_at", NULL, v->compacts_at);
}

static void add_handoffs(struct view *line, size_t count) {
    view_count(line, "open_handoffs", NULL, (int64_t)count);
    if (count)
        view_button(line, arena_printf(line->arena, "Handoffs ●%zu", count), "handoffs")->control->hotkey =
            'h';
}

static void add_cost(struct view *line, const struct running_cost *cost, const struct host_gauge *host) {
    if (!cost->account || !cost->account->total.requests)
        return;
    const struct savings *savings = &cost->account->savings;
    double saved = savings->without_usd - savings->paid_usd;
    add_amount(line, "last_usd", "last", &cost->last.tally.sum)->expendable = DROPS_LAST;
    add_amount(line, "total_usd", "total", &cost->account->total)->expendable = DROPS_TOTAL;
    if (savings->requests) {
        struct view *estimate = spare(cell_usd(line, "saved_usd", NULL, saved), DROPS_SAVED);
        estimate->text = arena_printf(line->arena, "saved ≈ %s", format_usd(line->arena, saved));
        estimate->tone = saved < 0 ? TONE_WARNING : TONE_GOOD;
    }
    if (host_gauge_is_subscription(host))
        spare(view_line(line, TONE_DIM, "(API)"), DROPS_LAST)->joined = true;
}

static void add_limit(struct view *line, const char *key, const char *word, double percent) {
    struct view *limit = limit_view(line, key, word, percent);
    limit->expendable = limit->tone == TONE_BAD ? DROPS_NEAR_LIMITS : DROPS_LIMITS;
}

static void add_buttons(struct view *line, const struct vitals *v) {
    line->to_the_right = true;
    advice_button(line, v);
    struct view *context = view_button(line, "Context", "context");
    context->control->hotkey = 'x';
    context->expendable = 1; /* for a next move beside the handoffs, which opens the same pane */
    view_button(line, "Cost", "cost last")->control->hotkey = 'c';
    view_button(line, "Routes", "routes")->control->hotkey = 'r';
}

void band_view(struct view *parent, const struct band *band) {
    const struct vitals *v = &band->vitals;
    struct view *routing = view_strip(parent);
    add_route_taken(routing, v);
    bool drafted = draft_is_pending(&v->conversation->draft);
    view_flag(routing, "draft", NULL, drafted, drafted ? "✎ draft" : NULL)->tone = TONE_WARNING;
    add_routes(routing, &v->settings->policy);

    struct view *health = view_strip(parent);
    add_cache(health, v);
    add_context(health, v);
    add_cost(health, &band->cost, &v->host);
    add_limit(health, "five_hour_percent", "5h", v->host.five_hour_percent);
    add_limit(health, "seven_day_percent", "7d", v->host.seven_day_percent);

    struct view *buttons = view_strip(parent);
    add_handoffs(buttons, band->handoffs);
    add_buttons(buttons, v);
}

int64_t band_changes_in_ms(const struct band *band) {
    int64_t left = band->vitals.warm_for_ms;
    return left ? (left - 1) % MINUTE_MS + 1 : 0;
}
