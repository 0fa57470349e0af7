#ifndef FAREBOX_GUARD_RULE_SIZE_H
#define FAREBOX_GUARD_RULE_SIZE_H

#include "guard/rule/edit.h"

/**
 * Whether the edit takes the file, a function or a line over the ban's limit. What was over it already may
 * stay so. `line` is then where, counted in the text after, or 0.
 */
bool edit_exceeds(const struct edit *edit, const struct ban *ban, int64_t *line);

#endif
