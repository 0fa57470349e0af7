#ifndef FAREBOX_BROWSER_PILOT_NAMES_H
#define FAREBOX_BROWSER_PILOT_NAMES_H

#include "browser/pilot/sight.h"

/* Whether the words on a page name what the goal does, or only something like it. */

/** Whether `words` has every wanted word of `wanted`, with names such as "Ann Lee" in one piece. */
bool accounts_for(struct words words, struct words wanted);

/** Whether `row` starts with a name of two words that is in `wanted`. */
bool begins_with_name(struct words row, struct words wanted);

/** Whether the control has a number where the goal has another, as "2021 report" has for "2019 report". */
bool is_near_miss(struct words name, struct words wanted);

/** Whether `words` has a wanted name only within that of another thing: "Pixel 8 Case", "report.pdf.bak". */
bool names_another(struct words words, struct words wanted);

/** Whether a row or link has the wanted name as it stands, and `control` only a longer one. */
bool has_exact_rival(const struct sight *sight, const struct control *control, struct words wanted);

/** Whether the control's row is another person's, who was "invited by" or the like the one wanted. */
bool is_in_credit(const struct sight *sight, const struct control *control, struct words wanted);

#endif
