#ifndef FAREBOX_GUARD_RULE_CUE_H
#define FAREBOX_GUARD_RULE_CUE_H

#include "guard/rule/ban.h"

/*
 * No pattern can tell what a piece of code is for, but code tends to name it: "for Blob construction" is
 * likely to hold where "blob" is close by. Cues are the stems of such words, one a line.
 */

/** `cues`, which may be unset, and those of the words that carry meaning. */
const char *cues_add(struct arena *arena, const char *cues, struct words words);

/** Without those that `name` has, and so every match of it. NULL if none is left. */
const char *cues_apart_from(struct arena *arena, const char *cues, struct str name);

/** Whether a word in `text`, or a part of a name there, starts with one of them. */
bool cues_appear(const char *cues, struct str text);

#endif
