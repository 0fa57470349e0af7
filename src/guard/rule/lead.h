#ifndef FAREBOX_GUARD_RULE_LEAD_H
#define FAREBOX_GUARD_RULE_LEAD_H

#include "guard/rule/statement.h"

/** The deeds that a lead-in such as "Never edit:" or "Banned APIs" forbids for the items under it; 0 if none.
 */
unsigned deeds_of_lead(const struct statement *lead);

/** As "Common pitfalls", whose items may name the wrong way or the right one. */
bool lists_mistakes(const struct statement *lead);

#endif
