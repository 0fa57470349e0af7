#ifndef FAREBOX_ROUTE_GRADES_H
#define FAREBOX_ROUTE_GRADES_H

#include "base/memory.h"
#include "judge/verdict.h"

/* Which of a host's models stands for each tier, going by their names and prices. */

struct offer {
    const char *id; /* PROVIDER/MODEL, or just MODEL in a host with one provider */
    double rank;    /* see catalogue_rank */
    bool listed;    /* by the user, where the others only come with their provider */
};

struct offers {
    const struct offer **each;
    size_t count;
};

/** Whether it may be chosen by its price alone: the user has listed it, or it is one of a few. */
bool offer_is_handpicked(struct offers offers, const struct offer *offer);

/**
 * Fills in each tier that is NULL. One stays NULL for the own model. Under a `ceiling`, where prices cannot
 * show that a model is no dearer than the own one, its name must.
 */
void grade_offers(struct arena *arena, struct offers offers, const struct offer *own, bool ceiling,
                  const struct offer *tiers[TIER_COUNT]);

#endif
