#ifndef FAREBOX_VIEW_GAUGE_H
#define FAREBOX_VIEW_GAUGE_H

#include "session/gauge.h"
#include "view/view.h"

/** The status line: route, cache, context, last and total cost, limits. */
void gauge_view(struct view *parent, const struct gauge *gauge, int64_t now);

#endif
