#include "session/exchange.h"

#include "money/price.h"

const struct recollection *recalled(struct exchange *x) {
    if (!x->past) {
        struct recollection *past = ARENA_NEW(x->arena, struct recollection, 1);
        *past = transcript_recall(x->arena, x->event->host->history, x->event->transcript);
        x->past = past;
    }
    return x->past;
}

/* Hooks are not always told the model. But they reroute nothing, so the transcript shows it. */
static void find_own_model(struct exchange *x) {
    struct conversation *c = x->conversation;
    const struct recollection *past = recalled(x);
    if (past->model_at > c->own_model_at)
        c->own_model = past->model;
    else if (!is_set(c->own_model))
        c->own_model = or_else(x->event->host->launch(x->arena, x->event).model, past->model);
}

/*
 * A host resumes a conversation on the model that last answered. If that answer was routed, the
 * cheap model would become the conversation's own, and so the ceiling for all that follows.
 */
static void undo_restored_model(struct exchange *x) {
    const struct event *event = x->event;
    const struct recollection *past = recalled(x);
    const struct cache *told = &x->conversation->main.cache; /* a fork has no transcript yet */
    bool on_last_model = past->answered_at ? model_same(past->model, event->own_model) : told->tokens > 0;
    if (!on_last_model || is_set(event->host->launch(x->arena, event).model))
        return;
    struct error reported_when_writing;
    struct ledger *ledger = core_ledger(x->core, &reported_when_writing);
    if (!ledger)
        return;
    const char *own_model = past->answered_at
                                ? ledger_routed_from(x->arena, ledger, past->prompt_tokens, past->answered_at)
                                : ledger_routed_from(x->arena, ledger, told->tokens, told->used_at);
    if (own_model && !model_same(own_model, event->own_model)) {
        x->conversation->restored_model = event->own_model;
        x->conversation->own_model = own_model;
    }
}

void catch_up(struct exchange *x) {
    struct conversation *c = x->conversation;
    if (x->event->from_hook && x->active)
        find_own_model(x);
    if (!x->event->from_hook && !c->caught_up)
        undo_restored_model(x);
    if (x->past || !c->digest_is_current)
        cache_catch_up(&c->main.cache, &recalled(x)->cache);
    if (c->main.cache.tokens)
        c->main.compacted_tokens = 0;
    if (c->main.cache.tokens && !is_set(c->main.cache.model))
        c->main.cache.model = x->event->own_model;
    c->caught_up = true;
}
