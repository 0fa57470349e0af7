#ifndef FAREBOX_BROWSER_PILOT_GUARDS_H
#define FAREBOX_BROWSER_PILOT_GUARDS_H

#include "base/json.h"
#include "browser/pilot/goal.h"

/* What no step may do, whoever chose it. Only the goal and the settings give leave; a page never does. */

/** Of what a goal forbids: it wants a control left as it is, and not merely off. */
#define LEAVES_ALONE "^(?:un|disabl|turn|chang|touch|alter|click|clear|remov)"

struct bounds {
    struct str start; /* the first address */
    struct str goal;
    struct json other_sites; /* hosts, each with or without a port */
};

bool guard_allows_visit(const struct bounds *bounds, struct str url);

/** Why the action may not be taken, or NULL. */
const char *guard_objection(struct arena *arena, const struct goal *goal, const struct page *page,
                            const struct action *action);

/** Whether its name or address says that it buys, deletes or sends. */
bool widget_is_risky(const struct widget *widget);

#endif
