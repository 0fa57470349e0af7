#ifndef FAREBOX_VIEW_ROUTES_H
#define FAREBOX_VIEW_ROUTES_H

#include "coach/vitals.h"
#include "route/planner.h"
#include "view/view.h"

/* The Routes pane: routes.c has the table, draft.c the priced draft, and settings.c the box of settings. */

struct routes_screen {
    struct vitals vitals;
    struct situation next_turn; /* under the policy in force */
    struct policy drafted;      /* the same policy, if there is no draft */
    const char *draft_fault;    /* why the draft cannot be applied */
    const char *on_command;     /* that would switch routing on again */
    const char *prefix;         /* "farebox" or "/route", for hints; NULL where there are controls */
};

void routes_screen_view(struct view *parent, const struct routes_screen *screen);
void draft_view(struct view *parent, const struct routes_screen *screen);
void settings_view(struct view *parent, const struct settings *settings, bool has_controls);

/** The usual routes, then the others that either policy has. Ends with NULL. */
const char **routes_listed(struct arena *arena, const struct routes_screen *screen);
const char *route_title(const char *name);

/** "opus high": what a route comes to, with "own" for what is left to the conversation. */
const char *route_summary(struct arena *arena, struct route route);

/** Its preset's name, or "custom" once a route has been changed. */
const char *preset_title(const struct policy *policy);

#endif
