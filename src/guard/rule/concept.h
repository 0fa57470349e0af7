#ifndef FAREBOX_GUARD_RULE_CONCEPT_H
#define FAREBOX_GUARD_RULE_CONCEPT_H

#include "guard/rule/ban.h"

/** Moves past the plain words for a well-known practice, such as "default exports", and gives its ban. */
bool concept_take(struct words *words, struct ban *ban);

/** The same for a name whose spelling alone would match too much or too little, such as `any`. */
bool concept_named(struct str name, struct ban *ban);

#endif
