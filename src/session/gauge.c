#include "session/gauge.h"

#include "base/clock.h"
#include "history/transcript.h"
#include "money/price.h"
#include "session/state.h"
#include "settings/settings.h"

#include <math.h>

/* The host gives only a running total, which has subagents and side calls in it. A prompt's cost is what
 * that has grown by since the status line was last drawn before the prompt. */
static double last_prompt_usd(const struct event *event, const struct host_gauge *host,
                              struct conversation *c, struct arena *arena) {
    const char *prompt =
        c->prompts ? arena_printf(arena, "%lld", (long long)c->prompts) : or_else(host->prompt, "none");
    if (isnan(host->total_usd))
        return NAN;
    if (!is_set(c->meter.prompt) || host->total_usd < c->meter.total_usd) {
        double so_far =
            host->total_usd > 0 ? transcript_turn_usd(event->host->history, event->transcript) : 0;
        c->meter.known = !isnan(so_far);
        c->meter.before_usd = c->meter.known ? fmax(host->total_usd - so_far, 0) : 0;
    } else if (!same_text(prompt, c->meter.prompt)) {
        c->meter.known = true;
        c->meter.before_usd = c->meter.total_usd;
    }
    c->meter.prompt = prompt;
    /* Rounded down, as the state keeps fewer digits and a total that fell would mean a new count. */
    c->meter.total_usd = floor(host->total_usd * 1e6) / 1e6;
    return c->meter.known ? host->total_usd - c->meter.before_usd : NAN;
}

static void read_cache(struct gauge *gauge, const struct cache *cache) {
    const struct host_gauge *host = &gauge->host;
    int64_t detected = host->cache_lifetime_ms ? host->cache_lifetime_ms : cache->lifetime_ms;
    int64_t lifetime = gauge->cache_lifetime_ms = cache->set_lifetime_ms ? cache->set_lifetime_ms : detected;
    gauge->cache_expires_at = host->cache_expires_at;
    if (lifetime != detected && gauge->cache_expires_at)
        gauge->cache_expires_at =
            (cache->used_at ? cache->used_at : host->cache_expires_at - detected) + lifetime;
    if (!gauge->cache_expires_at && is_set(cache->model) && lifetime)
        gauge->cache_expires_at = cache->used_at + lifetime;
    struct usage rewrite =
        cache_usage(host->context_tokens ? host->context_tokens : cache->tokens, 0, lifetime);
    gauge->cold_usd = price_request(gauge->model, &rewrite);
}

struct gauge gauge_read(struct core *core, struct arena *arena, const struct event *event,
                        const struct host_gauge *host) {
    struct gauge gauge = {*host, .model = event->model, .effort = event->effort, .last_prompt_usd = NAN};
    struct error ignored;
    struct conversation c = {0};
    struct state state;
    if (state_open(arena, core->paths.sessions, event->host->name, event->session, &state, &ignored) == 0) {
        gauge.last_prompt_usd = last_prompt_usd(event, host, &state.conversation, arena);
        c = state.conversation;
        state_close(&state, &ignored);
    }
    gauge.host.compacts_at = host->compacts_at ? host->compacts_at : c.compacts_at;
    struct settings settings;
    if (settings_load(arena, core->paths.config, &settings, &ignored) == 0) {
        gauge.preset = settings.policy.preset;
        gauge.in_band = settings.coach.band && c.adapter_alive && c.adapter_draws;
        gauge.active = !c.off && settings_on_in(arena, &settings, event->folder);
    }
    const struct plan *plan = &c.main.plan;
    if (c.adapter_alive) {
        gauge.model = plan->model.request ? plan->model.id
                                          : or_else(c.restored_model ? c.own_model : NULL, event->model);
        gauge.effort = plan->effort == EFFORT_INHERIT ? event->effort : plan->effort;
        gauge.routed = plan->model.request || plan->effort != EFFORT_INHERIT;
        gauge.reason = plan->reason;
    }
    struct cache cache = transcript_cache(arena, event->host->history, event->transcript);
    if (c.main.cache.used_at > cache.used_at)
        cache = c.main.cache;
    gauge.compacted = cache.used_at && !is_set(cache.model) && !cache.tokens;
    ttl_impose(settings.coach.ttl, &cache);
    read_cache(&gauge, &cache);
    return gauge;
}
