#include "route/outlook.h"

#include "base/clock.h"
#include "context/compaction.h"

#include <math.h>
#include <string.h>

/* Round assumptions. In replays, the saving moves by under a point across any likely value of the chances. */
static const struct {
    double share;
    double requests;
} usual[TIER_COUNT] = {
    [TIER_LIGHT] = {0.17, 4},
    [TIER_STANDARD] = {0.43, 10},
    [TIER_HEAVY] = {0.15, 18},
    [TIER_UNSURE] = {0.25, 13},
};
static const double goes_on = 0.75;
static const double same_tier_again = 0.25;
static const double cold_after_an_hour = 0.06;
static const double cold_after_5_minutes = 0.3;
/* A compaction also interrupts, and may set aside what is needed, so it must save more than it costs. */
static const double compaction_nuisance = 0.08;

enum { TURNS_AHEAD = 6 };

static const double sizes[OUTLOOK_SIZES] = {10e3,  40e3,  60e3,  79e3,  81e3,  100e3,
                                            130e3, 170e3, 220e3, 300e3, 500e3, 1000e3};

double outlook_requests(enum tier tier) {
    return usual[tier == TIER_NONE ? TIER_UNSURE : tier].requests;
}

double outlook_share(enum tier tier) {
    return usual[tier].share;
}

double outlook_rest(const struct outlook *o, size_t model, double context) {
    const double *rest = o->rest[model];
    size_t above = 1;
    while (above < OUTLOOK_SIZES - 1 && sizes[above] < context)
        above++;
    double along = (context - sizes[above - 1]) / (sizes[above] - sizes[above - 1]);
    return rest[above - 1] + along * (rest[above] - rest[above - 1]);
}

double outlook_turn(const struct outlook *o, size_t model, struct coming_turn turn) {
    turn.lifetime_ms = o->lifetime_ms;
    return forecast_at_price(&o->prices[model], turn) +
           outlook_rest(o, model, turn.context_tokens + turn.requests * REQUEST_ADDED_TOKENS);
}

/* The next turn and all after it, for each model that may hold the cache, and for none. */
static void next_turn(const struct outlook *o, double context, enum tier last, double costs[NO_CACHE + 1]) {
    memset(costs, 0, (NO_CACHE + 1) * sizeof(*costs));
    double repeats = last == TIER_NONE ? 0 : same_tier_again;
    for (enum tier tier = TIER_LIGHT; tier < TIER_COUNT; tier++) {
        double chance = (1 - repeats) * usual[tier].share + (tier == last ? repeats : 0);
        struct coming_turn cold = {context, .requests = usual[tier].requests};
        struct coming_turn warm = {context, cold.requests, .cached_tokens = context};
        double afresh = INFINITY;
        for (size_t model = 0; model < OUTLOOK_MODELS; model++) {
            if (o->allowed[tier] >> model & 1)
                afresh = fmin(afresh, outlook_turn(o, model, cold));
        }
        for (size_t cached = 0; cached <= NO_CACHE; cached++) {
            bool may_stay = o->allowed[tier] >> cached & 1;
            costs[cached] += chance * (may_stay ? fmin(afresh, outlook_turn(o, cached, warm)) : afresh);
        }
    }
}

double outlook_after_compaction(const struct outlook *o, double context) {
    return o->prefix_tokens + (double)compaction_budget((int64_t)(context - o->prefix_tokens)) +
           REREAD_TOKENS;
}

double outlook_compacted(const struct outlook *o, double context, enum tier last) {
    double costs[NO_CACHE + 1];
    next_turn(o, outlook_after_compaction(o, context), last, costs);
    return costs[NO_CACHE];
}

static double compacted_if_allowed(const struct outlook *o, double context, enum tier last) {
    return o->may_compact && context >= LEAST_COMPACTED_TOKENS
               ? outlook_compacted(o, context, last) * (1 + compaction_nuisance)
               : INFINITY;
}

/* If the pause outlasts the cache, there is a second chance to compact. */
static double waiting(const struct outlook *o, const double *costs, size_t cached, double compacted) {
    double goes_cold = o->lifetime_ms == 5 * MINUTE_MS ? cold_after_5_minutes : cold_after_an_hour;
    return cached == NO_CACHE
               ? costs[NO_CACHE]
               : (1 - goes_cold) * costs[cached] + goes_cold * fmin(costs[NO_CACHE], compacted);
}

double outlook_pause(const struct outlook *o, size_t cached, double context, enum tier last) {
    double costs[NO_CACHE + 1];
    next_turn(o, context, last, costs);
    return waiting(o, costs, cached, compacted_if_allowed(o, context, last));
}

static void solve(struct outlook *o) {
    memset(o->rest, 0, sizeof(o->rest));
    for (int turn = 0; turn < TURNS_AHEAD; turn++) {
        double rest[OUTLOOK_MODELS][OUTLOOK_SIZES];
        for (size_t size = 0; size < OUTLOOK_SIZES; size++) {
            double costs[NO_CACHE + 1];
            next_turn(o, sizes[size], TIER_NONE, costs);
            double compacted = compacted_if_allowed(o, sizes[size], TIER_NONE);
            for (size_t model = 0; model < OUTLOOK_MODELS; model++)
                rest[model][size] = goes_on * fmin(waiting(o, costs, model, compacted), compacted);
        }
        memcpy(o->rest, rest, sizeof(rest));
    }
}

/* A conversation asks the same question at every turn. */
void outlook_solve(struct outlook *o) {
    static _Thread_local struct outlook last;
    if (memcmp(o, &last, offsetof(struct outlook, rest)) != 0) {
        last = *o;
        solve(&last);
    }
    memcpy(o->rest, last.rest, sizeof(o->rest));
}
