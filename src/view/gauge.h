#ifndef FAREBOX_VIEW_GAUGE_H
#define FAREBOX_VIEW_GAUGE_H

#include "session/gauge.h"
#include "view/view.h"

/** The status line: route, cache, context, last and total cost, limits. */
void gauge_view(struct view *parent, const struct gauge *gauge, int64_t now);

/** Good, until `used` reaches `warning`. */
enum tone tone_by(double used, double warning, double bad);

/** How much of a plan's limit is used; nothing on screen for NAN. */
struct view *limit_view(struct view *line, const char *key, const char *word, double percent);

#endif
