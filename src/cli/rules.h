#ifndef FAREBOX_CLI_RULES_H
#define FAREBOX_CLI_RULES_H

#include "cli/command.h"
#include "guard/check.h"

/* Subcommands of `rules`, whose own name is call->words[0]. Each returns as a command does. */

int rules_check(struct call *call, const struct settings *settings, struct rulebook *book);
int rules_audit(struct call *call, const struct settings *settings, struct rulebook *book);

/** Gives a JSON row the fields that both of them report. They outlast the violation. */
void rules_add_violation(struct view *row, const struct violation *violation);

#endif
