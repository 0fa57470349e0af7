#ifndef FAREBOX_VIEW_BROWSE_H
#define FAREBOX_VIEW_BROWSE_H

#include "browser/task.h"
#include "view/view.h"

/** Of bounded size, whatever the page. A blocked task has the page's controls too. */
void browse_view(struct view *root, const struct browser_result *result);

#endif
