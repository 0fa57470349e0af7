#include "session/exchange.h"

#include "base/clock.h"
#include "coach/cold_send.h"
#include "route/timing.h"

/* Time for a queued prompt to start its turn, and for an expiring cache to be gone. */
enum { SETTLING_MS = SECOND_MS };

static bool may_compact_at_all(const struct exchange *x) {
    const struct conversation *c = x->conversation;
    return x->active && !x->event->from_hook && !is_set(x->event->agent) &&
           x->settings.policy.compaction == COMPACTION_PLANNED && c->prompts >= c->retry_after;
}

/* Nobody waits in the pauses of an unattended run. */
static bool may_compact_unasked(const struct exchange *x) {
    return x->event->attended && may_compact_at_all(x);
}

static bool compaction_pays(struct exchange *x, enum pause pause) {
    if (!x->loop->cache.tokens)
        return false;
    struct situation situation = situation_of(x, &x->loop->work);
    /* A rewind shortens the context, and no response has shown it yet. */
    if (x->event->context_tokens > 0 && x->event->context_tokens < situation.context_tokens)
        situation.context_tokens = x->event->context_tokens;
    struct error reported_when_writing;
    struct ledger *ledger = core_ledger(x->core, &reported_when_writing);
    if (ledger)
        ledger_recent_compactions(ledger, RECENT_PROMPTS, &situation.recent_prompts,
                                  &situation.recent_compactions);
    return compaction_is_due(&situation, pause);
}

void wake_within(struct exchange *x, int64_t ms) {
    ms = ms > 0 ? ms : 1;
    if (!x->answer.wake_ms || ms < x->answer.wake_ms)
        x->answer.wake_ms = ms;
}

static void wake_when_cold(struct exchange *x) {
    if (cache_is_warm(&x->loop->cache, x->event->at))
        wake_within(x, cache_expires_at(&x->loop->cache) - x->event->at + SETTLING_MS);
}

void between_requests(struct exchange *x) {
    if (x->loop->cache.tokens >= LEAST_MID_TURN_TOKENS && may_compact_at_all(x) &&
        compaction_pays(x, PAUSE_MID_TURN))
        x->answer.compact = trigger_names[TRIGGER_MID_TURN];
}

static void compact_if_due(struct exchange *x) {
    if (!may_compact_unasked(x))
        return;
    bool warm = cache_is_warm(&x->loop->cache, x->event->at);
    /* Whoever interrupts a turn is in the middle of the work. */
    if (!(warm && x->conversation->interrupted) &&
        compaction_pays(x, warm ? PAUSE_TURN_ENDED : PAUSE_CACHE_COLD))
        x->answer.compact = trigger_names[warm ? TRIGGER_TURN_END : TRIGGER_COLD];
    else
        wake_when_cold(x);
}

void begin_pause(struct exchange *x) {
    x->conversation->interrupted = x->event->interrupted;
    coach_turn_end(x);
    if (may_compact_unasked(x) && x->event->interrupted)
        wake_when_cold(x);
    else if (may_compact_unasked(x))
        wake_within(x, SETTLING_MS);
    hand_off_if_due(x);
}

void on_idle(struct exchange *x) {
    if (hand_off_if_due(x))
        return;
    compact_if_due(x);
    coach_pause(x);
}

static const char *destination(struct exchange *x) {
    bool routed = x->active && !x->event->from_hook &&
                  !route_inherits(policy_route(&x->settings.policy, route_name(x)));
    struct verdict verdict = routed ? foresee_verdict(x) : (struct verdict){0};
    struct situation situation = situation_of(x, &verdict);
    if (!routed)
        return or_else(situation.own_model, x->loop->cache.model);
    return foresee_plan(x->loop, &situation).model.id;
}

static bool prompt_stays_in_box(const struct exchange *x) {
    return !x->event->from_hook && x->event->host->keeps_held_prompt &&
           x->event->host->keeps_held_prompt(x->conversation->host_version);
}

/* The guard and the compaction of a cold send are one hold. Words can be put back, but not pictures. */
static enum cold_outcome cold_outcome(struct exchange *x) {
    bool may_hold = !x->event->remote && (!x->event->attachments || prompt_stays_in_box(x));
    enum cold_guard guard = x->settings.coach.cold_guard;
    if (may_hold && may_compact_unasked(x) && compaction_pays(x, PAUSE_CACHE_COLD))
        return COLD_SEND_COMPACTED;
    if (guard == COLD_GUARD_OFF)
        return COLD_SEND_UNGUARDED;
    return may_hold && guard == COLD_GUARD_REFUSE ? COLD_SEND_HELD : COLD_SEND_WARNED;
}

void on_send(struct exchange *x) {
    const struct event *event = x->event;
    struct conversation *c = x->conversation;
    if (!event->attended || !x->settings_are_sound || is_set(event->agent))
        return;
    catch_up(x);
    struct vitals vitals = vitals_of(x->arena, &x->settings, c, event);
    if (event->context_tokens > 0 && event->context_tokens < vitals.context_tokens)
        vitals.context_tokens = event->context_tokens;
    if (!send_is_cold(&vitals) || c->cold_told_for == c->main.cache.used_at)
        return;
    enum cold_outcome outcome = cold_outcome(x);
    const char *model = outcome == COLD_SEND_UNGUARDED ? NULL : destination(x);
    if (outcome == COLD_SEND_UNGUARDED || cold_send_is_cheap(&vitals, model))
        return;
    c->cold_told_for = c->main.cache.used_at;
    const char *message = host_wording(
        x->arena, x->event->host, with_cold_lesson(x, cold_send_message(x->arena, &vitals, model, outcome)));
    if (outcome == COLD_SEND_WARNED) {
        x->answer.notice = message;
        return;
    }
    x->answer.hold = message;
    x->answer.refill = !prompt_stays_in_box(x);
    x->answer.compact = outcome == COLD_SEND_COMPACTED ? trigger_names[TRIGGER_COLD] : NULL;
}

void note_signs_of_work(struct exchange *x) {
    const struct event *event = x->event;
    struct conversation *c = x->conversation;
    bool own = !is_set(event->agent) && !is_set(event->spawn.parent);
    bool works = event->kind == EVENT_TOOL || event->kind == EVENT_TOOL_DONE || event->kind == EVENT_SPAWN;
    if (event->from_hook && works && (own || c->working_at))
        c->working_at = event->at;
    else if (own && (event->kind == EVENT_REPLY || event->kind == EVENT_START))
        c->working_at = 0;
}

/* A prompt typed into a running turn adds no request. But no hook hears of an interruption. */
static bool turn_seems_to_run(const struct exchange *x) {
    enum { LONGEST_TOOL_CALL_MS = 10 * MINUTE_MS };
    return x->event->at - x->conversation->working_at < LONGEST_TOOL_CALL_MS;
}

void on_submit(struct exchange *x) {
    if (x->event->from_hook && !turn_seems_to_run(x))
        on_send(x);
    if (x->answer.hold)
        return;
    const char *warning = x->answer.notice;
    on_prompt(x);
    pick_for_prompt(x);
    if (warning && x->answer.notice != warning)
        x->answer.notice = arena_printf(x->arena, "%s\n%s", warning, x->answer.notice);
}
