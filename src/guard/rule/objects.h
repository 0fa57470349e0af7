#ifndef FAREBOX_GUARD_RULE_OBJECTS_H
#define FAREBOX_GUARD_RULE_OBJECTS_H

#include "guard/rule/ban.h"

/* The verbs of a prohibition, and the list of things that they take. */

/** Words before a thing after which not all of it is meant, or its absence is. */
#define NARROWING                                                                                          \
    "unnecessary|unneeded|needless|unused|nested|excessive|redundant|duplicate|large|long|multiple|extra|" \
    "unrelated|other|another|second|two|too|many|empty|unchecked|untyped|unhandled|floating|implicit|"     \
    "missing|same|own|unguarded|unbounded|deep*|complex|custom|wrong|invalid|un-*|skip*|forget*|omit*|"    \
    "ignor*|bypass*|disabl*|remov*|break*|failing"

enum { MOST_OBJECTS = 24 };

struct object {
    const struct word *word; /* its first */
    struct str name;         /* empty for a concept */
    struct ban concept;
    unsigned deeds;
    bool is_qualified; /* an unknown word before it may narrow what is meant */
    struct str module; /* as in "`render` from `enzyme`" */
};

struct objects {
    struct object items[MOST_OBJECTS];
    size_t count;
    bool bare;          /* as in "bare `pytest`" */
    bool only_existing; /* as in "applied migrations" */
};

/** Moves past verbs such as "edit or delete", and returns their deeds; 0 if none that is known comes next. */
unsigned deeds_take(struct words *words);

/** Moves past the things that come next, and stays where it is if there are none. */
void objects_take(struct arena *arena, struct words *words, unsigned deeds, struct objects *objects);

#endif
