#ifndef FAREBOX_VIEW_CONTEXT_H
#define FAREBOX_VIEW_CONTEXT_H

#include "coach/vitals.h"
#include "view/view.h"

/** How full the window is, with what, and the largest items of each kind. */
void breakdown_view(struct view *parent, const struct breakdown *breakdown, const struct vitals *vitals);

/** The coach's advice, and then what is worth trimming. Nothing is shown if there is neither. */
void context_tips_view(struct view *parent, const struct breakdown *breakdown, const struct vitals *vitals);

#endif
