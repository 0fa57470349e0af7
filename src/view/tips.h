#ifndef FAREBOX_VIEW_TIPS_H
#define FAREBOX_VIEW_TIPS_H

#include "money/tips.h"
#include "view/view.h"

/** `prefix` is "farebox" or "/route"; only a prompt's tips need it. */
void tips_view(struct view *parent, const struct tips *tips, const char *prefix);

#endif
