#ifndef FAREBOX_BROWSER_PILOT_CLAUSE_H
#define FAREBOX_BROWSER_PILOT_CLAUSE_H

#include "browser/pilot/goal.h"

/* What one clause asks for, taken alone. goal.c cuts a goal into clauses, and relates them. */

#define DIALOG                \
    "(?:dialog(?:ue)?|pop-? " \
    "?up|modal|banner|alert|prompt|overlay|confirm(?:ation)?|cookies?|consent|notice|warning)"

/** A clause, and the same with its quotations blanked. */
struct clause {
    struct str text;
    struct str blanked;
};

/** `piece` is a view into `clause.blanked`. */
struct str clause_original(struct clause clause, struct str piece);
struct clause clause_narrowed(struct clause clause, struct str piece);

/** What follows the first match of `pattern`, and what precedes it; the whole clause if there is none. */
struct clause clause_after(struct clause clause, const char *pattern);
struct clause clause_before(struct clause clause, const char *pattern);

/** Of "third", "three" or "3rd"; ORDINAL_LAST for "last". */
int ordinal_of(struct arena *arena, struct str text);

struct part clause_part(struct arena *arena, struct clause clause);

#endif
