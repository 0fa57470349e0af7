#ifndef FAREBOX_ROUTE_PLANNER_H
#define FAREBOX_ROUTE_PLANNER_H

#include "money/cache.h"
#include "route/catalogue.h"

/** Why work went where it did. */
enum reason {
    REASON_INHERIT,
    REASON_ROUTE,
    REASON_JUDGED,
    REASON_UNSURE,
    REASON_CEILING,
    REASON_UNPRICED,
    REASON_HELD,
    REASON_AHEAD,
    REASON_PINNED,
    REASON_NAMED,
    REASON_TOO_LARGE,
    REASON_REFUSED,
    REASON_FORK,
    REASON_DELEGATED,
    REASON_INLINE,
    REASON_HOOKS_ONLY,
    REASON_HOST_KEEPS,
    REASON_ESCALATED,
    REASON_HANDED_ON,
    REASON_NOT_OFFERED,
    REASON_DESCRIBED,
    REASON_INSTRUCTED,
    REASON_CHOSEN,
    REASON_ORDINARY,
    REASON_STYLING,
    REASON_FALLBACK,
    REASON_BLOCKED,
    REASON_COUNT
};

struct reason_text {
    const char *name;   /* as stored */
    const char *phrase; /* for the user; NULL where the verdict says it all */
};

extern const struct reason_text reasons[REASON_COUNT];

/** Whether `farebox start` began a conversation, which then may rise to the heavy tier. */
enum started {
    NOT_STARTED,
    STARTED_ON_OWN_MODEL,
    STARTED_ON_CHOSEN_MODEL, /* for its first prompt alone, so the heavy tier's stands for the user's own */
    STARTED_COUNT
};

/** The model that auto takes in place of the tier's: see route/dispatch.h. */
struct preference {
    const char *model;
    enum reason reason;
};

/** All that a decision may depend on, so that it can be replayed. */
struct situation {
    const struct policy *policy;
    const struct catalogue *catalogue;
    const char *route;
    struct verdict verdict;
    const char *own_model; /* what the host would use if left alone */
    enum effort own_effort;
    enum started started;
    bool model_pinned; /* by the user, which beats any route */
    bool effort_pinned;
    bool model_named; /* by an agent's definition or call, which beats auto */
    bool effort_named;
    struct cache cache;
    enum effort last_effort;
    bool effort_loses_cache; /* as this conversation has shown */
    int64_t context_tokens;
    int64_t prefix_tokens;      /* system prompt and tools, which no compaction removes; 0 if unknown */
    int64_t turn_requests;      /* made so far, in mid-turn */
    int64_t recent_prompts;     /* in all conversations, up to RECENT_PROMPTS */
    int64_t recent_compactions; /* made unasked since the first of those */
    bool never_idle;            /* no one is there, so no pause can be used to compact */
    bool may_delegate;          /* the model can still be told to */
    bool one_turn;              /* a subagent's context ends with its task */
    const char *const *refused; /* model ids; ends with NULL */
    int64_t now;
    struct preference preference;
};

enum move { MOVE_MODEL, MOVE_EFFORT, MOVE_DELEGATION, MOVE_COUNT };

extern const char *const move_names[MOVE_COUNT];

/** A way to run this turn, and what it was expected to cost with the coming ones. */
struct priced_option {
    const char *model; /* the subagent's, for a delegation */
    double usd;
    enum move move;
};

enum { MOST_OPTIONS = 6 };

/** A NULL `model.request` and EFFORT_INHERIT leave the host's choice alone; `model.id` is always set. */
struct plan {
    struct model model;
    enum effort effort;
    enum reason reason;
    struct model delegate;                      /* the subagent's, if the work is to be handed to one */
    bool may_rise;                              /* the model stands for a tier, so a stronger one will do */
    struct priced_option options[MOST_OPTIONS]; /* cheapest first; a NULL model ends them */
};

bool situation_refuses(const struct situation *situation, const char *model);

/** The catalogue_rank that no tier may pass: INFINITY if there is no ceiling, and NAN if it is unknown. */
double situation_ceiling(const struct situation *situation);

/** The effort that auto gives the verdict. */
enum effort judged_effort(const struct situation *situation);

struct plan plan_own(const struct situation *situation, enum reason reason);

struct plan plan_on(const struct situation *situation, struct model model, enum reason reason);

/** The tokens that no compaction removes. */
int64_t situation_prefix(const struct situation *situation);

/** Whether the model is on offer, and neither refused nor too small. */
bool plan_may_use(const struct situation *situation, struct model model);

/** The weakest model that the route, the verdict and the user allow, whatever it costs to get there. */
struct plan plan_least(const struct situation *situation);

/** Whether `model` has a warm cache that another effort would not find. */
bool effort_change_loses_cache(const struct situation *situation, const char *model);

/** Chooses the model and effort for one turn or subagent. */
struct plan plan_work(const struct situation *situation);

/** Under a delegating preset: REASON_DELEGATED with the subagent's model, or the conversation's own. */
struct plan plan_delegation(const struct situation *situation);

/** The model that a subagent for `tier` can be asked for; its `alias` is NULL if there is none to ask for. */
struct model delegate_for(const struct situation *situation, enum tier tier);

/** What the conversation's model is told when its work is delegated. */
const char *delegation_instruction(struct arena *arena, const struct situation *situation,
                                   struct model delegate);

/** Whether `tokens` of context, and an answer, fit `model` no worse than they fit `own_model`. */
bool plan_context_fits(const char *model, const char *own_model, int64_t tokens);

#endif
