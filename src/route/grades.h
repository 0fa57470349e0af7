#ifndef FAREBOX_ROUTE_GRADES_H
#define FAREBOX_ROUTE_GRADES_H

#include "route/lineup.h"

/** Fills in each tier that is NULL, by the models' names and prices. One stays NULL for the own model. */
void grade_offers(struct offers offers, const char *own_model, const struct offer *tiers[TIER_COUNT]);

#endif
