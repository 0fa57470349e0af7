#ifndef FAREBOX_GUARD_RULE_PROHIBITION_H
#define FAREBOX_GUARD_RULE_PROHIBITION_H

#include "guard/rule/objects.h"
#include "guard/rule/terms.h"

/** A clause that forbids things, taken apart. */
struct prohibition {
    const struct statement *statement;
    struct words opening; /* the sentence before it */
    struct words subject; /* of "must not"; may be empty */
    struct objects objects;
    struct words tail;  /* the sentence after the things */
    struct terms terms; /* what its form already says */
};

/** Adds a ban for each thing that can be checked on the clause's terms. */
void prohibition_ban(struct arena *arena, struct prohibition *prohibition, struct buf *bans);

/** Finds what "it" or "there" refers to: the things that the words before, or the statement before, are
 * about. */
void antecedent_find(struct arena *arena, const struct statement *statement, struct words opening,
                     unsigned deeds, struct objects *objects);

/** Leaves out of `scope` the file or folder that the rule names as the one place for the thing. */
void prohibition_exempt_home(struct arena *arena, const struct prohibition *p, struct scope *scope);

#endif
