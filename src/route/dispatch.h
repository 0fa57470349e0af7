#ifndef FAREBOX_ROUTE_DISPATCH_H
#define FAREBOX_ROUTE_DISPATCH_H

#include "context/picking.h"
#include "route/notes.h"
#include "route/planner.h"

/* A subagent's model, where the user's notes or the kind of work say more than its tier does. */

/** Why no model could be chosen. */
enum doubt_cause {
    NO_DOUBT,
    DOUBT_FAILURE,
    DOUBT_UNSURE,
    DOUBT_SENSITIVE,
    DOUBT_OVERSIZED,
    DOUBT_CAUSE_COUNT
};

extern const struct reason_text doubt_causes[DOUBT_CAUSE_COUNT];

struct candidate_models {
    const char *ids[MAX_OUTCOMES + 1]; /* NULL ends them */
    size_t count;
};

/** Those that auto may choose: the own model, and what is neither refused nor above the ceiling. */
struct candidate_models dispatch_candidates(const struct situation *situation);

/** As the ledger keeps them. `odds` are a judge's, or NULL. */
const char *dispatch_candidates_json(struct arena *arena, const struct candidate_models *candidates,
                                     const struct finding *odds);

struct note_fit {
    const struct note *note; /* NULL unless one clearly fits */
    bool is_close;           /* another judge might find that one does */
};

struct note_fit dispatch_fit(struct arena *arena, const struct paths *paths, struct judge *judge,
                             struct notes notes, struct str brief);

/** Zeroed, it leaves the choice to the tier. */
struct preference dispatch_prefer(const struct situation *situation, struct notes notes,
                                  const struct note *fitting, bool is_styling);

/** One choice among the candidates, for a judge that reads. */
const struct question *dispatch_question(struct arena *arena, const struct situation *situation,
                                         const struct candidate_models *candidates, const char *agent,
                                         struct json described, struct str instructions);

#endif
