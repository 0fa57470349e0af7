#ifndef FAREBOX_GUARD_RULE_ZONES_H
#define FAREBOX_GUARD_RULE_ZONES_H

#include "guard/rule/language.h"

/**
 * The zone of each byte of `text`, and one more. Quotes are part of their string, and docstrings are
 * comments. A `partial` text may start inside a block comment.
 */
const uint8_t *zones_of(struct arena *arena, struct str text, const struct language *language, bool partial);

#endif
