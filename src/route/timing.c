#include "route/timing.h"

#include "route/pricing.h"

#include <math.h>

/* The share of what follows that a compaction must save. It climbs steeply near one in eight prompts. */
static double least_gain(const struct situation *s) {
    double allowed = 5 + (double)s->recent_prompts / 8;
    return 0.04 + 0.3 * pow((double)s->recent_compactions / allowed, 6);
}

static struct compaction_plan weigh(const struct situation *s, double without, double with) {
    return (struct compaction_plan){without > with * (1 + least_gain(s)), without - with};
}

/* Turns are so uneven that the longer one has run, the further it probably has to go. */
static struct compaction_plan in_mid_turn(const struct situation *s, const struct prospects *p) {
    const struct outlook *o = &p->outlook;
    double requests = 1.5 * outlook_requests(s->verdict.tier) + 0.5 * (double)s->turn_requests;
    struct coming_turn as_it_is = {p->context_tokens, requests, .cached_tokens = p->context_tokens};
    struct coming_turn compacted = {outlook_after_compaction(o, p->context_tokens), .requests = requests};
    return weigh(s, outlook_turn(o, p->cached, as_it_is), outlook_turn(o, p->cached, compacted));
}

struct compaction_plan plan_compaction(const struct situation *situation, enum pause pause) {
    struct situation s = *situation;
    if (pause == PAUSE_CACHE_COLD)
        s.cache.model = NULL;
    int64_t least = pause == PAUSE_MID_TURN ? LEAST_MID_TURN_TOKENS : LEAST_COMPACTED_TOKENS;
    struct prospects p;
    if (s.policy->compaction != COMPACTION_PLANNED || s.context_tokens < least || !prospects_of(&s, &p))
        return (struct compaction_plan){0};
    if (pause == PAUSE_MID_TURN)
        return p.cached == NO_CACHE ? (struct compaction_plan){0} : in_mid_turn(&s, &p);
    return weigh(&s, outlook_pause(&p.outlook, p.cached, p.context_tokens, s.verdict.tier),
                 outlook_compacted(&p.outlook, p.context_tokens, s.verdict.tier));
}
