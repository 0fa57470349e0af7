#ifndef FAREBOX_GUARD_RULE_CLAUSE_H
#define FAREBOX_GUARD_RULE_CLAUSE_H

#include "guard/rule/ban.h"
#include "guard/rule/statement.h"

/** Finds the clauses of a statement that forbid something, in all their forms, and adds their bans. */
void clauses_ban(struct arena *arena, const struct statement *statement, struct buf *bans);

/** Whether it tells its reader what to do or not to do, though it may name nothing. */
bool is_instruction(const struct statement *statement);

#endif
