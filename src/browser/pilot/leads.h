#ifndef FAREBOX_BROWSER_PILOT_LEADS_H
#define FAREBOX_BROWSER_PILOT_LEADS_H

#include "browser/pilot/pilot.h"

/* Which controls may be tried while looking for what a page lacks. */

/** Looking around must change nothing, so a button is a lead only if it says that it shows something, or the
 * goal names it. */
bool is_lead(const struct pilot *pilot, const struct part *part, const struct control *control);

/** The same for controls that lead to the same place. */
uint64_t lead_key(const struct widget *widget);

#endif
