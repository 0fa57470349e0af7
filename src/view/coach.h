#ifndef FAREBOX_VIEW_COACH_H
#define FAREBOX_VIEW_COACH_H

#include "coach/vitals.h"
#include "view/view.h"

/** The next move with its reason, as the group "advice". Returns false, and adds nothing, if there is none.
 */
bool advice_view(struct view *parent, const struct vitals *vitals);

/** The band's button for it, if there is one. */
void advice_button(struct view *strip, const struct vitals *vitals);

/** The ways to step away, each priced now and on return. */
void away_view(struct view *parent, const struct vitals *vitals);

/** The same in a box, the group "away". Nothing is added for a context that is too small to matter. */
void away_box(struct view *parent, const struct vitals *vitals);

#endif
