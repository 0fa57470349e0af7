#ifndef FAREBOX_GUARD_RULE_IMPORT_H
#define FAREBOX_GUARD_RULE_IMPORT_H

#include "guard/rule/ban.h"

/**
 * A regular expression for bringing `module` into the source file or manifest at `path`, and the zones in
 * which its matches start. NULL if such a file has no imports.
 */
const char *import_pattern(struct arena *arena, const struct ban *ban, struct str path,
                           const struct language *language, uint32_t *zones);

/** What every spelling of an import of `module` has in it. */
struct str import_needle(struct str module);

/** Whether a package manager's argument, which may have a version, is `module`. */
bool import_is_package(struct str module, struct str argument);

#endif
