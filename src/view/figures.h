#ifndef FAREBOX_VIEW_FIGURES_H
#define FAREBOX_VIEW_FIGURES_H

#include "ledger/figures.h"
#include "ledger/timeline.h"
#include "view/spending.h"

/* The reports that the console's pages are drawn from. In their JSON, times are milliseconds since 1970. */

/** `hosts` are the names that a filter may have; the list ends with NULL. */
void summary_view(struct view *parent, const struct figures *figures, const char *const *hosts,
                  const struct cost_style *style);
void conversations_view(struct view *parent, const struct spending *conversations,
                        const struct cost_style *style);
void timeline_view(struct view *parent, const struct timeline *timeline, const struct cost_style *style);

#endif
