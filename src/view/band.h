#ifndef FAREBOX_VIEW_BAND_H
#define FAREBOX_VIEW_BAND_H

#include "coach/vitals.h"
#include "view/cost_pane.h"

struct band {
    struct vitals vitals;
    size_t handoffs; /* that other conversations have left open here */
    struct running_cost cost;
};

/** Always three lines: routing, the conversation's health and cost, and the buttons. */
void band_view(struct view *parent, const struct band *band);

/** Until its timer next moves; 0 if nothing will. */
int64_t band_changes_in_ms(const struct band *band);

#endif
