#ifndef FAREBOX_GUARD_RULE_LIMIT_H
#define FAREBOX_GUARD_RULE_LIMIT_H

#include "guard/rule/ban.h"
#include "guard/rule/statement.h"

/** Adds a ban for each firm limit on the length of files, functions or lines that the statement sets. */
void limits_ban(struct arena *arena, const struct statement *statement, struct buf *bans);

#endif
