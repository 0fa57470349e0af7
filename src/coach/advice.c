#include "coach/advice.h"

#include "view/format.h"

enum { CORRECTIONS = 2, CORRECTED_TOKENS = 20000 };

const char *const next_move_names[NEXT_MOVE_COUNT] = {NULL, "clear", "compact", "handoff"};
const char *const occasion_names[OCCASION_COUNT] = {
    NULL, "handoff_saved", "cold", "delivered", "plan", "corrections", "nearly_full", "long",
};

static enum occasion occasion_of(const struct vitals *v) {
    const struct signals *signals = &v->conversation->signals;
    bool large = v->context_tokens >= LARGE_CONTEXT_TOKENS;
    bool left_to_user = !vitals_compacts_unasked(v);
    if (signals->handoff)
        return OCCASION_HANDOFF_SAVED;
    if (!v->cache.tokens)
        return OCCASION_NONE;
    if (large && !v->warm_for_ms && left_to_user)
        return OCCASION_COLD;
    if (large && signals->delivery)
        return OCCASION_DELIVERED;
    if (signals->plan)
        return OCCASION_PLAN;
    if (signals->corrections >= CORRECTIONS && v->context_tokens >= CORRECTED_TOKENS)
        return OCCASION_CORRECTIONS;
    if (left_to_user && vitals_fullness(v) >= NEARLY_FULL)
        return OCCASION_NEARLY_FULL;
    if (left_to_user && vitals_fullness(v) >= FILLING && v->context_tokens > 2 * vitals_prefix_tokens(v))
        return OCCASION_LONG;
    return OCCASION_NONE;
}

static enum next_move move_on(enum occasion occasion, const struct signals *signals) {
    bool compacts = occasion == OCCASION_NEARLY_FULL || occasion == OCCASION_LONG;
    if ((compacts || occasion == OCCASION_DELIVERED) && signals_mid_plan(signals))
        return NEXT_HANDOFF;
    return compacts ? NEXT_COMPACT : NEXT_CLEAR;
}

static const char *what_happened(struct arena *arena, const struct vitals *v, enum occasion occasion) {
    const struct signals *signals = &v->conversation->signals;
    int64_t room = v->compacts_at > v->context_tokens ? v->compacts_at - v->context_tokens : 0;
    switch (occasion) {
    case OCCASION_HANDOFF_SAVED:
        return arena_printf(arena, "A handoff is waiting in %s", signals->handoff);
    case OCCASION_COLD:
        return "The cache has expired";
    case OCCASION_DELIVERED:
        return signals->delivery == DEED_COMMIT ? "A commit is in" : "A pull request is open";
    case OCCASION_PLAN:
        return arena_printf(arena, "The plan is saved as %s", signals->plan);
    case OCCASION_CORRECTIONS:
        return arena_printf(arena, "That makes %s running, and each failed try still sways the next",
                            format_count(arena, signals->corrections, "correction"));
    case OCCASION_NEARLY_FULL:
        return arena_printf(arena, "Auto-compaction is only %s tokens away", format_tokens(arena, room));
    default:
        return arena_printf(arena,
                            "The context is %.0f%% of the way to auto-compaction, and mostly old turns",
                            100 * vitals_fullness(v));
    }
}

static const char *what_it_costs(struct arena *arena, const struct vitals *v) {
    const char *tokens = format_tokens(arena, v->context_tokens);
    if (v->warm_for_ms)
        return arena_printf(arena, "Every request reads %s tokens again, for %s.", tokens,
                            format_usd(arena, vitals_warm_usd(v, v->model, v->context_tokens)));
    return arena_printf(arena, "Your next prompt would write %s tokens again, for %s.", tokens,
                        format_usd(arena, vitals_cold_usd(v, vitals_next_model(v), v->context_tokens)));
}

static const char *what_to_do(const struct vitals *v, const struct advice *advice) {
    static const char *const after_clearing[OCCASION_COUNT] = {
        [OCCASION_HANDOFF_SAVED] = "Run /clear, and resume from the handoff.",
        [OCCASION_COLD] = "If the next task can do without them, /clear is free.",
        [OCCASION_DELIVERED] = "Run /clear before the next task, or /compact if it builds on this one.",
        [OCCASION_PLAN] = "Run /clear, and ask for that file to be carried out.",
        [OCCASION_CORRECTIONS] = "Run /clear, and ask again with what you now know.",
    };
    if (advice->move == NEXT_CLEAR)
        return after_clearing[advice->occasion];
    if (advice->move == NEXT_HANDOFF)
        return "Save the open steps with /handoff, run /clear, and resume from it.";
    return vitals_compacts_verbatim(v) ? "Run /compact now: Farebox does it for free, with no summary."
                                       : "Run /compact while the cache is warm, and say what to keep.";
}

struct advice advice_for(struct arena *arena, const struct vitals *vitals) {
    const struct signals *signals = &vitals->conversation->signals;
    enum occasion occasion = vitals->settings->coach.next_move ? occasion_of(vitals) : OCCASION_NONE;
    if (occasion == OCCASION_NONE)
        return (struct advice){0};
    struct advice advice = {move_on(occasion, signals), .occasion = occasion};
    const char *steps =
        advice.move == NEXT_HANDOFF
            ? arena_printf(arena, ", with %s to go", format_count(arena, signals_open_steps(signals), "step"))
            : "";
    advice.reason = arena_printf(arena, "%s%s. %s %s", what_happened(arena, vitals, occasion), steps,
                                 what_it_costs(arena, vitals),
                                 host_wording(arena, vitals->runs_in, what_to_do(vitals, &advice)));
    return advice;
}
