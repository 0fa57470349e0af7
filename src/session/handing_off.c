#include "session/exchange.h"

#include "coach/handoff_writing.h"
#include "coach/handoffs.h"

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
    struct change change;
    /* Reading a change may read its file. */
    if (!str_contains(x->event->call.input.span, "handoffs") ||
        !x->event->host->read_change(x->arena, &x->event->call, &change) || change.kind != CHANGE_CREATE)
        return;
    struct shelf shelf = shelf_of(x);
    struct error err;
    if (shelf_note_writing(&shelf, change.path, x->event->session, &err) < 0)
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
