#include "coach/observations.h"

#include "coach/advice.h"
#include "money/tips.h"
#include "view/format.h"

#include <math.h>

enum { EXPLORED_TOKENS = 30000 };
static const double explored_share = 0.3;
static const double notable_prompt_usd = NOTABLE_PROMPT_CENTS / 100.0;
static const double heavy_share = NOTABLE_HEAVY_PERCENT / 100.0;
static const double standard_saving = 0.25;
static const double agents_share = NOTABLE_AGENTS_PERCENT / 100.0;

static void teach(const struct observer *o, enum topic topic, double usd, const char *format, ...)
    PRINTF_LIKE(4, 5);

static void teach(const struct observer *o, enum topic topic, double usd, const char *format, ...) {
    struct buf fact = {0};
    va_list args;
    va_start(args, format);
    buf_vprintf(&fact, format, args);
    va_end(args);
    lessons_add(o->lessons, topic, usd, buf_finish(&fact, o->arena));
}

/** Some tokens on one model, priced both ways, and in words. */
struct figures {
    double warm_usd;
    double cold_usd;
    const char *tokens;
    const char *model;
    const char *warm;
    const char *cold;
};

static struct figures figures_of(const struct observer *o, const char *model, int64_t tokens) {
    double warm = vitals_warm_usd(&o->vitals, model, tokens);
    double cold = vitals_cold_usd(&o->vitals, model, tokens);
    return (struct figures){warm,
                            cold,
                            format_tokens(o->arena, tokens),
                            format_model(o->arena, model),
                            format_usd(o->arena, warm),
                            format_usd(o->arena, cold)};
}

static struct figures whole_context(const struct observer *o) {
    return figures_of(o, o->vitals.model, o->vitals.context_tokens);
}

static const char *standard_model(const struct vitals *v) {
    return catalogue_model(&v->catalogue, v->catalogue.tier_models[TIER_STANDARD]).id;
}

static double add_to_bill(const struct observer *o, const struct response *response) {
    struct prompt_bill *bill = &o->lessons->bill;
    const struct catalogue *catalogue = &o->vitals.catalogue;
    double usd = price_request(response->model, response->usage);
    if (isnan(usd))
        return 0;
    bill->usd += usd;
    const char *heavy = catalogue_model(catalogue, catalogue->tier_models[TIER_HEAVY]).id;
    double as_standard = price_request(standard_model(&o->vitals), response->usage);
    if (catalogue_rank(catalogue, response->model) >= catalogue_rank(catalogue, heavy) &&
        !isnan(as_standard)) {
        bill->heavy_usd += usd;
        bill->heavy_as_standard_usd += as_standard;
        bill->heavy_model = response->model;
    }
    return usd;
}

void observe_agent_response(const struct observer *o, const struct response *response, const char *route,
                            double *spent_usd) {
    struct prompt_bill *bill = &o->lessons->bill;
    double usd = add_to_bill(o, response);
    bill->agents += route && *spent_usd == 0 && usd > 0;
    bill->agents_usd += usd;
    *spent_usd += usd;
    if (route && *spent_usd > bill->dearest_agent_usd) {
        bill->dearest_agent_usd = *spent_usd;
        bill->dearest_agent =
            arena_printf(o->arena, "%.80s on %s", route, format_model(o->arena, response->model));
    }
}

static void on_expiry(const struct observer *o, const struct response *response,
                      const struct rebuild *rebuild) {
    struct figures f = figures_of(o, response->model, rebuild->tokens);
    if (rebuild->extra_usd >= NOTABLE_REWRITE_USD)
        teach(
            o, TOPIC_WENT_COLD, rebuild->extra_usd,
            "After a pause of %s, this prompt wrote %s tokens to the cache again on %s, for %s. A warm read "
            "would have been %s.",
            format_span(o->arena, rebuild->pause_ms), f.tokens, f.model, f.cold, f.warm);
}

static void on_switch(const struct observer *o, const struct response *response,
                      const struct rebuild *rebuild) {
    struct figures f = figures_of(o, response->model, rebuild->tokens);
    double extra_usd = f.cold_usd - vitals_warm_usd(&o->vitals, rebuild->former_model, rebuild->tokens);
    if (extra_usd > 0)
        teach(o, TOPIC_MODEL_SWITCH, extra_usd,
              "Going from %s to %s wrote %s tokens again, for %s: %s more than staying would have cost.",
              format_choice(o->arena, rebuild->former_model, rebuild->former_effort),
              format_choice(o->arena, response->model, response->effort), f.tokens, f.cold,
              format_usd(o->arena, extra_usd));
}

/* Returns false if the way back will keep the cache. `rebuild` is that of the way in, if it had one. */
static bool on_entering_plan_mode(const struct observer *o, const struct response *response,
                                  const struct rebuild *rebuild) {
    const char *normal = rebuild ? rebuild->former_model : vitals_model_for(&o->vitals, "main");
    if (!rebuild && model_same(normal, vitals_model_for(&o->vitals, "plan")))
        return false;
    int64_t tokens = usage_prompt_tokens(response->usage);
    struct figures back = figures_of(o, normal, tokens);
    teach(
        o, TOPIC_PLAN_SWITCH, back.cold_usd,
        "Planning runs on %s, and other work on %s. At %s tokens, the way in cost about %s, and the way back "
        "will cost about %s.",
        format_choice(o->arena, response->model, response->effort),
        format_choice(o->arena, normal, rebuild ? rebuild->former_effort : NULL), back.tokens,
        figures_of(o, response->model, tokens).cold, back.cold);
    return true;
}

void observe_response(const struct observer *o, const struct response *response,
                      const struct rebuild *rebuild) {
    add_to_bill(o, response);
    bool switched = rebuild && (rebuild->cause == CAUSE_MODEL || rebuild->cause == CAUSE_EFFORT);
    bool enters_plan_mode = o->vitals.conversation->plan_mode && !o->lessons->planning;
    o->lessons->planning = o->vitals.conversation->plan_mode;
    if (rebuild && rebuild->cause == CAUSE_IDLE)
        on_expiry(o, response, rebuild);
    if (enters_plan_mode && on_entering_plan_mode(o, response, switched ? rebuild : NULL))
        return;
    if (switched)
        on_switch(o, response, rebuild);
}

static void on_bill(const struct observer *o) {
    const struct prompt_bill *bill = &o->lessons->bill;
    struct arena *arena = o->arena;
    if (bill->usd < notable_prompt_usd)
        return;
    double saving_usd = bill->heavy_usd - bill->heavy_as_standard_usd;
    if (bill->heavy_usd >= heavy_share * bill->usd && saving_usd >= standard_saving * bill->heavy_usd)
        teach(o, TOPIC_PRICEY_MODEL, saving_usd,
              "This prompt cost %s, %.0f%% of it on %s. With that part on %s it would have been about %s, "
              "though the work might have differed.",
              format_usd(arena, bill->usd), 100 * bill->heavy_usd / bill->usd,
              format_model(arena, bill->heavy_model), format_model(arena, standard_model(&o->vitals)),
              format_usd(arena, bill->usd - saving_usd));
    if (bill->agents >= 2 && bill->agents_usd >= agents_share * bill->usd)
        teach(o, TOPIC_SUBAGENTS, bill->agents_usd,
              "%s spent %s, %.0f%% of this prompt. The dearest was %s, at %s.",
              format_count(arena, bill->agents, "subagent"), format_usd(arena, bill->agents_usd),
              100 * bill->agents_usd / bill->usd, or_else(bill->dearest_agent, "one"),
              format_usd(arena, bill->dearest_agent_usd));
}

static void on_growth(const struct observer *o) {
    double fullness = vitals_fullness(&o->vitals);
    int64_t marks = (fullness >= FILLING) + (fullness >= NEARLY_FULL);
    struct figures f = whole_context(o);
    if (marks > o->lessons->fullness_marks)
        teach(
            o, TOPIC_BIG_CONTEXT, f.warm_usd,
            "At %s tokens, the context is %.0f%% of the way to auto-compaction. On %s, reading it costs %s a "
            "request, or %s once the cache is cold.",
            f.tokens, 100 * fullness, f.model, f.warm, f.cold);
    o->lessons->fullness_marks = marks;
}

static void on_exploration(const struct observer *o) {
    const struct vitals *v = &o->vitals;
    int64_t tokens = v->conversation->signals.explored_tokens;
    /* It is a guess from their size. */
    tokens = tokens < v->context_tokens ? tokens : v->context_tokens;
    if (o->lessons->exploration_noted || tokens < EXPLORED_TOKENS ||
        (double)tokens < explored_share * (double)v->context_tokens)
        return;
    o->lessons->exploration_noted = true;
    struct figures f = figures_of(o, v->model, tokens);
    teach(o, TOPIC_EXPLORATION, f.warm_usd,
          "Reads and searches have brought in about %s tokens, %.0f%% of the context, which add %s to every "
          "request.",
          f.tokens, 100 * (double)tokens / (double)v->context_tokens, f.warm);
}

static void on_advice(const struct observer *o) {
    static const enum topic behind[OCCASION_COUNT] = {
        [OCCASION_DELIVERED] = TOPIC_COMMITTED,
        [OCCASION_PLAN] = TOPIC_PLAN_WRITTEN,
        [OCCASION_CORRECTIONS] = TOPIC_CORRECTIONS,
    };
    struct advice advice = advice_for(o->arena, &o->vitals);
    enum topic topic = advice.move == NEXT_HANDOFF ? TOPIC_MID_PLAN : behind[advice.occasion];
    bool is_news = topic != o->lessons->advised || advice.occasion == OCCASION_DELIVERED;
    if (topic != TOPIC_NONE && is_news)
        lessons_add(o->lessons, topic, whole_context(o).warm_usd, advice.reason);
    o->lessons->advised = topic;
}

void observe_turn_end(const struct observer *o) {
    on_bill(o);
    on_advice(o);
    on_growth(o);
    on_exploration(o);
}

void observe_compaction(const struct observer *o, int64_t tokens_left) {
    if (!o->vitals.cache.tokens)
        return;
    struct figures f = figures_of(o, o->vitals.model, o->vitals.cache.tokens);
    const char *result = tokens_left ? arena_printf(o->arena, "about %s, with your words kept as they were",
                                                    format_tokens(o->arena, tokens_left))
                                     : "a summary";
    teach(o, TOPIC_COMPACTED, f.warm_usd, "A context of %s tokens, which cost %s a request, is now %s.",
          f.tokens, f.warm, result);
}

void observe_handoff(const struct observer *o, const char *path, double usd) {
    struct figures f = whole_context(o);
    teach(o, TOPIC_HANDOFF_SAVED, f.cold_usd,
          "For %s, the open work is now noted in %s. Sending all %s tokens to a cold cache would cost %s.",
          format_usd(o->arena, usd), path, f.tokens, f.cold);
}

int64_t observe_pause(const struct observer *o) {
    const struct vitals *v = &o->vitals;
    if (!v->warm_for_ms || v->context_tokens < LARGE_CONTEXT_TOKENS || vitals_compacts_unasked(v))
        return 0;
    int64_t until_due = v->warm_for_ms - cache_last_minutes_ms(v->lifetime_ms);
    if (until_due > 0)
        return until_due;
    struct figures f = whole_context(o);
    teach(o, TOPIC_EXPIRING, f.cold_usd,
          "Its last %s have begun. Until it ends, your %s tokens cost %s to read on %s; afterwards, %s to "
          "write again.",
          format_span(o->arena, cache_last_minutes_ms(v->lifetime_ms)), f.tokens, f.warm, f.model, f.cold);
    return 0;
}
