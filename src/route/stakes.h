#ifndef FAREBOX_ROUTE_STAKES_H
#define FAREBOX_ROUTE_STAKES_H

#include "route/planner.h"

/** Whether the judge's answer is used at all, or the route is fixed. */
bool stakes_depend_on_verdict(const struct policy *policy, const char *route);

/**
 * By how many dollars a sure answer is expected to change what a turn of `requests` costs, against
 * the plan for the unsure verdict that the situation has.
 */
double stakes_of_knowing(const struct situation *situation, double requests);

#endif
