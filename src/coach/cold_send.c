#include "coach/cold_send.h"

#include "view/format.h"

#include <math.h>

bool send_is_cold(const struct vitals *vitals) {
    return vitals->cache.tokens && vitals->now >= cache_expires_at(&vitals->cache) &&
           vitals->context_tokens > LARGE_CONTEXT_TOKENS;
}

bool cold_send_is_cheap(const struct vitals *vitals, const char *model) {
    return vitals_cold_usd(vitals, model, vitals->context_tokens) < NOTABLE_REWRITE_USD;
}

static const char *price_of(struct arena *arena, const struct vitals *v, const char *model) {
    double cold_usd = vitals_cold_usd(v, model, v->context_tokens);
    if (isnan(cold_usd))
        return "which is unpriced";
    return arena_printf(arena, "for about %s%s (%s when warm)", format_usd(arena, cold_usd),
                        vitals_on_subscription(v) ? " at API prices" : "",
                        format_usd(arena, vitals_warm_usd(v, model, v->context_tokens)));
}

static const char *what_now(const struct vitals *v, enum cold_outcome outcome) {
    if (outcome == COLD_SEND_COMPACTED)
        return "So Farebox compacts first. Press Enter to send your prompt.";
    if (outcome == COLD_SEND_WARNED)
        return "Next time, /clear before a new task, or /compact before the break, costs less.";
    if (vitals_compacts_verbatim(v))
        return "Press Enter to send it anyway. Or first run /compact, which is free and keeps your words, or "
               "/clear.";
    return v->conversation->adapter_alive
               ? "Press Enter to send it anyway, or start afresh with /clear, which is free."
               : "Send it again if you accept that (↑ brings it back), or start afresh with /clear, which is "
                 "free.";
}

const char *cold_send_message(struct arena *arena, const struct vitals *vitals, const char *model,
                              enum cold_outcome outcome) {
    return arena_printf(
        arena, "The cache has gone cold after %s idle: this prompt %s %s tokens again on %s, %s. %s",
        format_span(arena, vitals->now - vitals->cache.used_at),
        outcome == COLD_SEND_WARNED ? "writes" : "would write", format_tokens(arena, vitals->context_tokens),
        format_model(arena, model), price_of(arena, vitals, model), what_now(vitals, outcome));
}
