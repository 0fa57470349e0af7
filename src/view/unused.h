#ifndef FAREBOX_VIEW_UNUSED_H
#define FAREBOX_VIEW_UNUSED_H

#include "context/unused.h"
#include "view/view.h"

/** All of them by kind, with their fixes. `prefix` is "farebox" or "/route". */
void unused_view(struct view *parent, const struct unused *unused, int64_t now, const char *prefix);

/** The largest few, as a part of another screen. Nothing is shown if there are none. */
void unused_summary(struct view *parent, const struct unused *unused, const char *prefix);

#endif
