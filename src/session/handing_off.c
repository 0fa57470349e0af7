#include "session/exchange.h"

#include "base/clock.h"
#include "coach/handoff_writing.h"
#include "coach/handoffs.h"
#include "session/panel.h"
#include "view/format.h"

/* How often a wait for the user, or for something that runs, looks again. */
enum { RETRY_MS = 2 * SECOND_MS };

static struct shelf shelf_of(const struct exchange *x) {
    return shelf_open(x->arena, &x->core->paths, x->event->host, x->event->at);
}

void handoffs_hear_prompt(struct exchange *x, struct str words) {
    struct shelf shelf = shelf_of(x);
    struct error err;
    if (shelf_note_prompt(&shelf, words, &err) < 0)
        journal_failure(x->journal, "handoff", err.message);
    struct str line = str_cut(&words, '\n');
    x->conversation->handoff.next_reply_is_one = str_is(str_cut(&line, ' '), "/farebox:handoff");
}

void handoffs_hear_call(struct exchange *x) {
    /* Reading a change may read its file. */
    if (!str_contains(x->event->call.input.span, "handoffs"))
        return;
    struct changes changes = tool_changes(x->arena, x->event->host->tools, &x->event->call);
    if (!changes.count || changes.each->kind != CHANGE_CREATE)
        return;
    struct shelf shelf = shelf_of(x);
    struct error err;
    if (shelf_note_writing(&shelf, changes.each->path, x->event->session, &err) < 0)
        journal_failure(x->journal, "handoff", err.message);
}

static void report_failure(struct exchange *x, const struct error *err) {
    journal_failure(x->journal, "handoff", err->message);
    x->answer.notice = arena_copy(x->arena, str_from(err->message));
}

bool handoffs_take_reply(struct exchange *x) {
    struct conversation *c = x->conversation;
    bool is_one = c->handoff.next_reply_is_one && !x->event->interrupted;
    c->handoff.next_reply_is_one = false;
    if (!is_one)
        return false;
    struct error err;
    const char *path = handoff_keep(x->arena, &x->core->paths, x->event, x->event->text, &err);
    c->handoff.tried_at = c->prompts;
    if (path)
        x->answer.notice = arena_printf(x->arena, "Handoff saved: %s", path);
    else
        report_failure(x, &err);
    return true;
}

static bool wants_handoff(const struct exchange *x, const struct vitals *v) {
    const struct conversation *c = x->conversation;
    const struct event *event = x->event;
    return x->active && x->settings.coach.handoffs && x->settings.coach.auto_handoff && event->can_ask &&
           event->attended && c->handoff.tried_at != c->prompts &&
           (signals_mid_plan(&c->signals) || c->signals.plan) && handoff_would_be_warm(event, v);
}

static void take_result(struct exchange *x, const struct handoff_writer *writer) {
    struct conversation *c = x->conversation;
    struct written_handoff written;
    struct error err;
    int status = handoff_take(writer, &written, &err);
    handoff_renew_cache(&c->main.cache, &written);
    if (status < 0) {
        report_failure(x, &err);
        return;
    }
    x->answer.notice =
        arena_printf(x->arena, "Handoff saved while the cache was warm (%s%s at API prices): %s",
                     written.estimated ? "about " : "", format_usd(x->arena, written.usd), written.path);
    /* A prompt that was sent meanwhile has moved the work on. */
    if (c->handoff.tried_at == c->prompts)
        coach_handoff_saved(x, written.path, written.usd);
}

bool hand_off_if_due(struct exchange *x) {
    const struct event *event = x->event;
    struct vitals v = vitals_of(x->arena, &x->settings, x->conversation, event);
    struct handoff_writer writer = {&x->core->paths, event, &v, panel_relay(x->arena, event), x->journal};
    if (writer.relay && writer.relay->has_results) {
        take_result(x, &writer);
        return false;
    }
    if (!wants_handoff(x, &v))
        return false;
    int64_t due_in_ms = v.warm_for_ms - cache_last_minutes_ms(v.lifetime_ms);
    if (due_in_ms > 0 || event->busy || event->kind != EVENT_IDLE) {
        wake_within(x, due_in_ms > 0 ? due_in_ms : RETRY_MS);
        return false;
    }
    x->conversation->handoff.tried_at = x->conversation->prompts;
    handoff_ask(&writer, STR(""));
    x->answer.ask = relay_finish(x->arena, writer.relay);
    return true;
}
