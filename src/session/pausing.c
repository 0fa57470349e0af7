#include "session/exchange.h"

#include "base/clock.h"
#include "route/timing.h"
#include "view/format.h"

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
    return plan_compaction(&situation, pause).compact;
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
    if (may_compact_unasked(x) && x->event->interrupted)
        wake_when_cold(x);
    else if (may_compact_unasked(x))
        wake_within(x, SETTLING_MS);
}

void on_idle(struct exchange *x) {
    compact_if_due(x);
}

void on_send(struct exchange *x) {
    if (!may_compact_unasked(x))
        return;
    catch_up(x);
    struct conversation *c = x->conversation;
    if (c->send_held || cache_is_warm(&c->main.cache, x->event->at) || !compaction_pays(x, PAUSE_CACHE_COLD))
        return;
    c->send_held = true;
    x->answer.compact = trigger_names[TRIGGER_COLD];
    x->answer.hold = arena_printf(x->arena,
                                  "the cache of %s tokens has expired, so Farebox compacts first. "
                                  "Press Enter to send your prompt.",
                                  format_tokens(x->arena, c->main.cache.tokens));
}
