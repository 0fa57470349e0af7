#ifndef FAREBOX_VIEW_SAVINGS_H
#define FAREBOX_VIEW_SAVINGS_H

#include "ledger/savings.h"
#include "view/view.h"

/** `savings`, with a line that gives the estimate; nothing at all if Farebox changed nothing. */
void savings_view(struct view *parent, const struct savings *savings);
/** The same estimate with its levers; in JSON null if there is none. */
void savings_by_lever_view(struct view *parent, const struct savings *savings);

#endif
