#include "view/decision.h"

#include "judge/service.h"
#include "view/format.h"
#include "view/text.h"

#include <math.h>

static const char *effort_of(const struct decision_entry *decision) {
    enum effort effort = decision->plan.effort;
    return effort_level_name(effort == EFFORT_INHERIT ? decision->own_effort : effort);
}

const char *decision_destination(struct arena *arena, const struct decision_entry *decision) {
    const struct plan *plan = &decision->plan;
    if (plan->reason == REASON_DELEGATED)
        return arena_printf(arena, "%s subagent", plan->model.alias);
    return plan->reason == REASON_INLINE ? "inline"
                                         : format_choice(arena, plan->model.id, effort_of(decision));
}

/* The tier comes from the risk of being wrong, so it can lie above the likeliest bucket. */
static const char *caution(const struct verdict *verdict) {
    if (verdict->tier == TIER_UNSURE)
        return "unsure";
    enum bucket work = verdict_work(verdict);
    if (work == BUCKET_HARD && verdict->bucket != BUCKET_HARD)
        return "may be hard";
    return work == BUCKET_STANDARD && verdict->bucket < BUCKET_STANDARD ? "may be standard" : NULL;
}

const char *decision_notice(struct arena *arena, const struct decision_entry *decision) {
    const struct verdict *verdict = &decision->verdict;
    const char *phrase = reasons[decision->plan.reason].phrase;
    struct buf line = {0};
    buf_add_text(&line, "routed: ");
    if (!same_text(decision->route, "main"))
        buf_printf(&line, "%s → ", decision->route);
    buf_printf(&line, "%s (", decision_destination(arena, decision));
    const char *trouble = troubles[decision->trouble].phrase;
    if (!is_set(verdict->judge))
        buf_add_text(&line, trouble ? "" : "not judged");
    else if (verdict->tier == TIER_UNSURE)
        buf_add_text(&line, decision->doubt == NO_DOUBT || decision->doubt == DOUBT_UNSURE
                                ? "unsure"
                                : doubt_causes[decision->doubt].phrase);
    else
        buf_printf(&line, "%s %.2f%s%s", bucket_name(verdict->bucket),
                   verdict->probabilities[verdict->bucket], caution(verdict) ? ", " : "",
                   or_else(caution(verdict), ""));
    if (is_set(verdict->judge) && !same_text(verdict->judge, BUILT_IN_JUDGE))
        buf_printf(&line, ", says %s",
                   same_text(verdict->judge, HOST_JUDGE) ? "a second opinion" : verdict->judge);
    if (trouble)
        buf_printf(&line, "%s%s %s)", is_set(verdict->judge) ? "; " : "", phrase, trouble);
    else
        buf_printf(&line, "%s%s)", phrase ? "; " : "", or_else(phrase, ""));
    return text_harmless(arena, buf_finish_str(&line, arena));
}

static double rounded(double probability) {
    return round(probability * 1e6) / 1e6;
}

void verdict_view(struct view *parent, const struct verdict *verdict) {
    view_text(parent, "bucket", "bucket", bucket_name(verdict->bucket));
    view_number(parent, "confidence", NULL, rounded(verdict->confidence), NULL);
    struct view *probabilities = view_group(parent, "probabilities", NULL);
    struct buf odds = {0};
    for (enum bucket bucket = 0; bucket < BUCKET_COUNT; bucket++) {
        view_number(probabilities, bucket_name(bucket), NULL, rounded(verdict->probabilities[bucket]), NULL);
        buf_printf(&odds, "%s%s %.2f", odds.len ? "  " : "", bucket_name(bucket),
                   verdict->probabilities[bucket]);
    }
    view_text(parent, NULL, "odds", buf_finish(&odds, parent->arena));
    struct view *tier = view_text(parent, "tier", "tier", tier_names[verdict->tier]);
    if (verdict->tier == TIER_UNSURE)
        tier->text = "unsure, so the conversation's own model";
    else if (caution(verdict))
        tier->text = arena_printf(parent->arena, "%s, as it %s", tier->text, caution(verdict));
}

void decision_view(struct view *parent, const struct decision_entry *decision) {
    struct arena *arena = parent->arena;
    const struct plan *plan = &decision->plan;
    view_text(parent, NULL, decision->applied ? "goes to" : "would go to",
              decision_destination(arena, decision))
        ->tone = TONE_STRONG;
    view_datum(parent, "model", plan->model.id);
    view_datum(parent, "effort", effort_of(decision));
    view_text(parent, "reason", "because", reasons[plan->reason].name)->text = reasons[plan->reason].phrase;
    verdict_view(parent, &decision->verdict);
    view_datum(parent, "route", decision->route);
    view_datum(parent, "preset", decision->preset);
    view_flag(parent, "applied", NULL, decision->applied, NULL);
    view_text(parent, "judge", "decided", decision->verdict.judge)->text = arena_printf(
        arena, "in %s, by the %s judge", format_delay(arena, decision->delay_us), decision->verdict.judge);
    view_number(parent, "delay_ms", NULL, (double)decision->delay_us / 1000, NULL);
}
