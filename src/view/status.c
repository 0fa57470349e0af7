#include "view/status.h"

#include "view/format.h"
#include "view/savings.h"
#include "view/why.h"

#include <inttypes.h>

static void add_route(struct view *table, const struct policy *policy, const char *name) {
    struct route route = policy_route(policy, name);
    struct view *row = view_row(table);
    view_text(row, "route", "route", name);
    view_text(row, "model", "model", or_else(route.model, "inherit"));
    view_text(row, "effort", "effort", effort_names[route.effort]);
}

void routes_view(struct view *parent, const struct policy *policy) {
    static const char *const always[] = {"main", "plan", "sub:*"};
    struct view *routes = view_table(parent, "routes", "Routes");
    for (size_t i = 0; i < COUNT(always) && policy->route_count; i++)
        add_route(routes, policy, always[i]);
    for (size_t i = 0; i < policy->route_count; i++) {
        if (str_index(str_from(policy->routes[i].name), always, COUNT(always)) < 0)
            add_route(routes, policy, policy->routes[i].name);
    }
    struct view *delegated = view_group(parent, "delegate", "Delegated");
    for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        const char *tier = tier_names[policy->delegate[bucket]];
        if (tier)
            view_text(delegated, bucket_name(bucket), bucket_name(bucket), tier)->text =
                arena_printf(parent->arena, "to a subagent of the %s tier", tier);
    }
}

static void add_bucket(struct view *table, const struct activity *activity, const char *bucket) {
    struct arena *arena = table->arena;
    struct view *row = view_row(table);
    view_text(row, "bucket", "bucket", bucket);
    struct view *models = view_table(row, "models", NULL);
    struct buf went = {0};
    int64_t total = 0;
    for (const struct destination *to = activity->destinations; to; to = to->next) {
        if (!same_text(to->bucket, bucket))
            continue;
        total += to->count;
        buf_printf(&went, "%s%s %" PRId64 "%s", went.len ? ", " : "", format_model(arena, to->model),
                   to->count, to->applied ? "" : " (would have)");
        struct view *model = view_row(models);
        view_datum(model, "model", to->model);
        view_count(model, "count", NULL, to->count);
        view_flag(model, "applied", NULL, to->applied, NULL);
    }
    view_count(row, "count", "count", total);
    view_text(row, NULL, "went to", buf_finish(&went, arena));
}

static void add_totals(struct view *parent, const struct activity *activity, int64_t now) {
    struct arena *arena = parent->arena;
    struct view *totals =
        view_group(parent, NULL,
                   activity->reset_at ? arena_printf(arena, "Since the reset %s ago",
                                                     format_span(arena, now - activity->reset_at))
                                      : "So far");
    view_count(totals, "decisions", "decisions", activity->decisions);
    view_count(totals, "unsure", "unsure", activity->unsure);
    view_count(totals, "failed", "failed", activity->failures)->tone =
        activity->failures ? TONE_WARNING : TONE_PLAIN;
    const char *delay = arena_printf(arena, "%s median, %s at the 95th percentile",
                                     format_delay(arena, activity->median_delay_us),
                                     format_delay(arena, activity->p95_delay_us));
    view_number(totals, "median_delay_ms", "delay", (double)activity->median_delay_us / 1000,
                activity->decisions ? delay : NULL);
    view_number(totals, "p95_delay_ms", NULL, (double)activity->p95_delay_us / 1000, NULL);

    int64_t priced = activity->requests - activity->unpriced_requests;
    struct buf spend = {0};
    if (priced || !activity->requests)
        buf_printf(&spend, "%s at API prices, for %s", format_usd(arena, activity->usd),
                   format_count(arena, priced, "request"));
    if (activity->unpriced_requests)
        buf_printf(&spend, "%s%s", priced ? ", and " : "",
                   format_count(arena, activity->unpriced_requests, "unpriced request"));
    view_number(totals, "usd", "spend", activity->usd, buf_finish(&spend, arena));
    view_count(totals, "requests", NULL, activity->requests);
    view_count(totals, "unpriced_requests", NULL, activity->unpriced_requests);
}

static void add_judges(struct view *parent, const struct activity *activity, int64_t now) {
    struct arena *arena = parent->arena;
    int64_t judged = 0;
    for (const struct judge_record *judge = activity->judges; judge; judge = judge->next)
        judged += judge->decisions;
    struct view *table = view_table(parent, "judges", "Judges");
    for (const struct judge_record *judge = activity->judges; judge; judge = judge->next) {
        struct view *row = view_row(table);
        double share = judged ? (double)judge->decisions / (double)judged : 0;
        bool paused = judge->paused_until > now;
        view_text(row, "judge", "judge", judge->name);
        view_number(row, "share", "share", share, format_percent(arena, share));
        view_count(row, "calls", "calls", judge->calls);
        view_count(row, "failed", "failed", judge->failures);
        view_number(row, "mean_delay_ms", "mean delay", (double)judge->mean_delay_us / 1000,
                    format_delay(arena, judge->mean_delay_us));
        view_number(row, "usd", "cost", judge->usd, format_usd(arena, judge->usd));
        const char *pause =
            arena_printf(arena, "paused for %s", format_span(arena, judge->paused_until - now));
        view_flag(row, "paused", "", paused, paused ? pause : "")->tone = TONE_WARNING;
    }
}

static void add_guards(struct view *parent, const struct activity *activity) {
    struct view *table = view_table(parent, "guards", "Guards");
    for (const struct guard_count *each = activity->guards; each; each = each->next) {
        struct view *row = view_row(table);
        view_text(row, "guard", "guard", each->guard);
        view_text(row, "outcome", "outcome", each->outcome);
        view_count(row, "count", "count", each->count);
    }
}

static void add_hints(struct view *parent, const struct activity *activity) {
    struct view *table = view_table(parent, "hints", "Hints");
    for (enum hint_kind kind = 0; kind < HINT_KIND_COUNT; kind++) {
        const struct hint_record *record = &activity->hints[kind];
        if (!record->given)
            continue;
        struct view *row = view_row(table);
        bool stopped = hint_is_ignored(record);
        view_text(row, "kind", "kind", hint_kind_names[kind]);
        view_count(row, "given", "given", record->given);
        view_count(row, "used", "used", record->used);
        view_count(row, "tokens", "tokens", record->tokens);
        view_flag(row, "stopped", "", stopped, stopped ? "stopped until `farebox reset`" : "")->tone =
            TONE_WARNING;
    }
}

static void add_age(struct view *row, const char *key, const char *label, int64_t at, int64_t now) {
    view_count(row, key, label, at)->text =
        arena_printf(row->arena, "%s ago", format_span(row->arena, now - at));
}

static void add_failures(struct view *parent, const struct activity *activity, int64_t now) {
    struct view *failures = view_table(parent, "failures", "Failures (the host carried on each time)");
    for (const struct failure_count *failure = activity->failure_kinds; failure; failure = failure->next) {
        struct view *row = view_row(failures);
        view_text(row, "kind", "kind", failure->kind)->tone = TONE_WARNING;
        view_count(row, "count", "count", failure->count);
        add_age(row, "last_at", "last", failure->last_at, now);
        view_text(row, "cause", "cause", failure->last_detail);
    }
    struct view *refusals =
        view_table(parent, "refused_models", "Models avoided after a refusal (`farebox reset` forgets them)");
    for (const struct standing_refusal *refusal = activity->refusals; refusal; refusal = refusal->next) {
        struct view *row = view_row(refusals);
        view_text(row, "model", "model", refusal->model);
        view_text(row, "cause", "cause", refusal->cause);
        view_count(row, "until", "for", refusal->until)->text =
            format_span(parent->arena, refusal->until - now);
    }
}

static void add_decision(struct view *table, const struct past_decision *decision, int64_t now) {
    struct arena *arena = table->arena;
    struct view *row = view_row(table);
    add_age(row, "at", "when", decision->at, now);
    view_text(row, "route", "route", decision->route);
    view_text(row, "bucket", "bucket", decision->bucket);
    view_number(row, "confidence", "confidence", decision->confidence,
                decision->bucket ? arena_printf(arena, "%.2f", decision->confidence) : "-");
    view_datum(row, "tier", decision->tier);
    view_text(row, "model", "model", decision->model)->text = format_model(arena, decision->model);
    view_text(row, "effort", "effort", decision->effort);
    view_number(row, "delay_ms", "delay", (double)decision->delay_us / 1000,
                format_delay(arena, decision->delay_us));
    view_text(row, "reason", "why", decision->reason)->text =
        arena_printf(arena, "%s%s", decision->reason, decision->applied ? "" : " (not applied)");
    view_flag(row, "applied", NULL, decision->applied, NULL);
    options_view(row, decision);
}

void activity_view(struct view *parent, const struct activity *activity, const struct savings *savings,
                   int64_t now) {
    add_totals(parent, activity, now);
    savings_view(parent, savings);
    struct view *buckets = view_table(parent, "buckets", "Buckets");
    for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++)
        add_bucket(buckets, activity, bucket_name(bucket));
    add_judges(parent, activity, now);
    add_guards(parent, activity);
    add_hints(parent, activity);
    add_failures(parent, activity, now);
    struct view *latest = view_table(parent, "last_decisions", "Last decisions");
    for (const struct past_decision *decision = activity->latest; decision; decision = decision->next) {
        add_decision(latest, decision, now);
        if (!decision->next)
            view_text(parent, "why", NULL, why_sentence(parent->arena, decision))->fit = FIT_WRAP;
    }
}
