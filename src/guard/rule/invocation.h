#ifndef FAREBOX_GUARD_RULE_INVOCATION_H
#define FAREBOX_GUARD_RULE_INVOCATION_H

#include "guard/rule/ban.h"
#include "guard/shell.h"

/*
 * A command line in a ban is a program, the subcommands and arguments that must follow in order, and flags in
 * any order and spelling. Words after a "*" may come anywhere, what follows "~" is in some argument, "<name>"
 * is anything, "<file>" must be there, and flags with no program go with any.
 */

/** Whether the script's command at `index` is one that a ban on commands forbids and does not allow. */
bool invocation_is_banned(const struct shell_script *script, size_t index, const struct ban *ban);

/** Whether it has a package manager add `module`. */
bool invocation_installs(const struct shell_command *command, struct str module);

/** The index from which its words are files that it stages or prints, as `actions` ask; 0 if it does neither.
 */
size_t invocation_files(const struct shell_command *command, uint32_t actions);

#endif
