#include "session/exchange.h"

#include "money/price.h"

static void note_last_request(struct exchange *x, const char *model) {
    const struct event *event = x->event;
    const struct verdict *work = &x->loop->work;
    struct last_request *last = &x->conversation->last_request;
    int64_t prompt = usage_prompt_tokens(&event->usage);
    *last = (struct last_request){or_else(route_name(x), "sub:*"),
                                  model,
                                  event->effort,
                                  x->loop->plan.reason,
                                  tier_names[work->tier] ? bucket_name(work->bucket) : NULL,
                                  last->hit_rate};
    if (!is_set(event->agent) && prompt)
        last->hit_rate = (double)event->usage.cache_read / (double)prompt;
}

void on_usage(struct exchange *x) {
    const struct event *event = x->event;
    struct loop *loop = x->loop;
    const char *own_model =
        is_set(event->agent) ? or_else(loop->own_model, event->own_model) : event->own_model;
    journal_request(x->journal, &(struct request_entry){.folder = event->folder,
                                                        .model = event->model,
                                                        .route = route_name(x),
                                                        .routed_from = event->routed ? own_model : NULL,
                                                        .effort_routed = loop->plan.effort != EFFORT_INHERIT,
                                                        .effort = effort_level_name(event->effort),
                                                        .usage = event->usage,
                                                        .host_usd = event->usd});
    /* A request that the adapter sent unrouted, for want of an answer in time, is no mismatch. */
    struct model chosen = event->routed ? loop->plan.model : (struct model){0};
    bool as_chosen = chosen.request && catalogue_serves(&x->catalogue, event->model, chosen);
    if (chosen.request && !as_chosen && !loop->mismatch_told) {
        const char *detail = arena_printf(x->arena, "chose %s, but %s answered", chosen.id, event->model);
        journal_failure(x->journal, "mismatch", detail);
        x->answer.notice = detail;
        loop->mismatch_told = true;
        /* That is what a host does with a model that is not on its allowlist. */
        if (model_same(event->model, event->own_model))
            journal_refusal(x->journal, chosen.id, "not allowed");
    }
    if (!is_set(event->agent) && !loop->cache.used_at)
        x->conversation->prefix_tokens = usage_prompt_tokens(&event->usage);
    const char *model = as_chosen ? chosen.id : event->model;
    coach_response(x, model);
    watch_effort(x, model);
    loop->escalation.last_model = model;
    cache_note_response(&loop->cache, model, &event->usage, event->at);
    note_last_request(x, model);
    loop->compacted_tokens = 0;
    if (event->background && !is_set(event->agent))
        x->conversation->background = loop->work;
    if (event->goes_on)
        between_requests(x);
}

void on_refused(struct exchange *x) {
    struct plan *plan = &x->loop->plan;
    if (!plan->model.request)
        return;
    journal_refusal(x->journal, plan->model.id, x->event->cause);
    x->answer.notice = arena_printf(x->arena, "%s was refused (%s), so %s answered", plan->model.id,
                                    or_else(x->event->cause, "rejected"),
                                    or_else(x->event->model, "the conversation's own model"));
    *plan = (struct plan){.reason = plan->reason == REASON_FORK ? REASON_FORK : REASON_REFUSED};
}

/* It is kept in the loop too, as the decision may be made only at the agent's first request. */
void on_dispatched(struct exchange *x) {
    const struct run_entry *told = &x->event->run;
    struct run_entry *run = &x->loop->run;
    bool is_new_run = is_set(told->id) && is_set(run->id) && !same_text(told->id, run->id);
    /* A quick task can end before the call that started it returns. */
    if (told->outcome != OUTCOME_ACCEPTED || run->outcome == OUTCOME_UNKNOWN || is_new_run)
        run->outcome = told->outcome;
    run->id = or_else(told->id, run->id);
    journal_run(x->journal, run);
}
