#include "route/timing.h"

#include "route/pricing.h"

#include <math.h>

/* The share of what follows that a compaction must save. It climbs steeply near one in eight prompts. */
static double least_gain(const struct situation *s) {
    double allowed = 5 + (double)s->recent_prompts / 8;
    return 0.04 + 0.3 * pow((double)s->recent_compactions / allowed, 6);
}

static bool is_worth_it(const struct situation *s, double without, double with) {
    return without > with * (1 + least_gain(s));
}

/* Turns are so uneven that the longer one has run, the further it probably has to go. */
static bool in_mid_turn(const struct situation *s, const struct prospects *p) {
    const struct outlook *o = &p->outlook;
    double requests = 1.5 * outlook_requests(s->verdict.tier) + 0.5 * (double)s->turn_requests;
    struct coming_turn as_it_is = {p->context_tokens, requests, .cached_tokens = p->context_tokens};
    struct coming_turn compacted = {outlook_after_compaction(o, p->context_tokens), .requests = requests};
    return is_worth_it(s, outlook_turn(o, p->cached, as_it_is), outlook_turn(o, p->cached, compacted));
}

bool compaction_is_due(const struct situation *situation, enum pause pause) {
    struct situation s = *situation;
    if (pause == PAUSE_CACHE_COLD)
        s.cache.model = NULL;
    int64_t least = pause == PAUSE_MID_TURN ? LEAST_MID_TURN_TOKENS : LEAST_COMPACTED_TOKENS;
    struct prospects p;
    if (s.policy->compaction != COMPACTION_PLANNED || s.context_tokens < least || !prospects_of(&s, &p))
        return false;
    if (pause == PAUSE_MID_TURN)
        return p.cached != NO_CACHE && in_mid_turn(&s, &p);
    return is_worth_it(&s, outlook_pause(&p.outlook, p.cached, p.context_tokens, s.verdict.tier),
                       outlook_compacted(&p.outlook, p.context_tokens, s.verdict.tier));
}
