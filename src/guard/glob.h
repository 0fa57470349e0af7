#ifndef FAREBOX_GUARD_GLOB_H
#define FAREBOX_GUARD_GLOB_H

#include "base/str.h"

/**
 * Whether the relative `path`, or a folder above it, matches as in a .gitignore, with {a,b} too. A pattern
 * with no slash but a last one matches at any depth. No pattern takes long.
 */
bool glob_matches(struct str pattern, struct str path);

/** The same for patterns on lines of their own, of which one with a leading ! takes a match back. */
bool globs_match(struct str patterns, struct str path);

#endif
