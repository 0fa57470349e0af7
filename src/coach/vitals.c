#include "coach/vitals.h"

#include "money/price.h"
#include "route/outlook.h"

static int64_t compaction_point(const struct vitals *v) {
    struct price price;
    if (v->host.compacts_at || v->conversation->compacts_at)
        return v->host.compacts_at ? v->host.compacts_at : v->conversation->compacts_at;
    if (v->host.window_tokens)
        return v->host.window_tokens;
    return price_find(v->model, &price) && price.window ? price.window : UNKNOWN_WINDOW_TOKENS;
}

struct vitals vitals_of(struct arena *arena, const struct settings *settings,
                        const struct conversation *conversation, const struct event *event) {
    const struct loop *main = &conversation->main;
    struct event known = *event;
    known.host_version = or_else(event->host_version, conversation->host_version);
    struct vitals v = {
        .settings = settings,
        .conversation = conversation,
        .runs_in = event->host,
        .catalogue = host_catalogue(arena, &known, false),
        .host = host_facts(event),
        .active = !conversation->off && settings_on_in(arena, settings, event->folder),
        .now = event->at,
        .cache = main->cache,
        .context_tokens = main->cache.tokens + main->compacted_tokens,
    };
    const char *own_model = or_else(conversation->own_model, event->own_model);
    v.model = or_else(main->cache.model, catalogue_model(&v.catalogue, own_model).id);
    ttl_impose(settings->coach.ttl, &v.cache);
    v.lifetime_ms = cache_lifetime_ms(&v.cache);
    v.warm_for_ms = cache_is_warm(&v.cache, v.now) ? cache_expires_at(&v.cache) - v.now : 0;
    /* The host's figure follows a rewind, but after a compaction it is the old one. */
    if (v.host.context_tokens > 0 && (main->cache.tokens || !main->cache.used_at))
        v.context_tokens = v.host.context_tokens;
    v.compacts_at = compaction_point(&v);
    return v;
}

static double price_of(const struct vitals *v, const char *model, int64_t tokens, int64_t read) {
    struct usage usage = cache_usage(tokens, read, v->lifetime_ms);
    return price_request(catalogue_priced_as(&v->catalogue, model), &usage);
}

double vitals_warm_usd(const struct vitals *vitals, const char *model, int64_t tokens) {
    return price_of(vitals, model, tokens, tokens);
}

double vitals_cold_usd(const struct vitals *vitals, const char *model, int64_t tokens) {
    return price_of(vitals, model, tokens, 0);
}

const char *vitals_model_for(const struct vitals *vitals, const char *route) {
    const struct conversation *c = vitals->conversation;
    struct situation situation = {
        &vitals->settings->policy,
        &vitals->catalogue,
        route,
        .verdict.tier = TIER_UNSURE,
        .own_model = catalogue_model(&vitals->catalogue, or_else(c->own_model, vitals->model)).id,
        .model_pinned = c->model_pinned || !vitals->active,
        .context_tokens = vitals->context_tokens,
    };
    return c->adapter_alive ? plan_least(&situation).model.id : vitals->model;
}

const char *vitals_next_model(const struct vitals *vitals) {
    return vitals_model_for(vitals, vitals->conversation->plan_mode ? "plan" : "main");
}

int64_t vitals_prefix_tokens(const struct vitals *vitals) {
    return situation_prefix(&(struct situation){.prefix_tokens = vitals->conversation->prefix_tokens,
                                                .context_tokens = vitals->context_tokens});
}

bool vitals_compacts_verbatim(const struct vitals *vitals) {
    return vitals->active && vitals->conversation->adapter_alive &&
           vitals->settings->policy.compaction != COMPACTION_OFF;
}

bool vitals_compacts_unasked(const struct vitals *vitals) {
    return vitals_compacts_verbatim(vitals) && vitals->settings->policy.compaction == COMPACTION_PLANNED &&
           vitals->conversation->prompts >= vitals->conversation->retry_after &&
           vitals->context_tokens >= LEAST_COMPACTED_TOKENS;
}

bool vitals_on_subscription(const struct vitals *vitals) {
    return host_gauge_is_subscription(&vitals->host);
}

double vitals_fullness(const struct vitals *vitals) {
    return (double)vitals->context_tokens / (double)vitals->compacts_at;
}
