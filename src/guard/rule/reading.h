#ifndef FAREBOX_GUARD_RULE_READING_H
#define FAREBOX_GUARD_RULE_READING_H

#include "guard/rule/prohibition.h"

/* The steps that the forms in clause.c share. */

struct reading {
    struct arena *arena;
    const struct statement *statement;
    struct buf *bans;
    struct prohibition found;
    int attempts; /* prohibitions begun */
};

/** The sentence up to `rest`, and the same for the clause that `rest` is in. */
struct words reading_before(const struct reading *r, struct words rest);
struct words reading_clause(const struct reading *r, struct words rest);

/** Starts a prohibition whose opening ends at `rest`. */
struct prohibition *reading_begin(struct reading *r, struct words rest);

/** Bans what was found, and goes on reading from `tail`. */
bool reading_conclude(struct reading *r, struct words *rest, struct words tail);

/** Takes the things from the words before, which are then no opening of this clause. */
void reading_refer_back(struct reading *r, unsigned deeds);

/** Reads "[verb] things" into the prohibition. `deeds` is what is meant if there is no verb. */
void reading_take_objects(struct reading *r, struct words *rest, unsigned deeds, bool needs_verb);

/** Begins with the things that the clause is about, if it is about any. */
bool reading_take_subject(struct reading *r, struct words rest, unsigned deeds);

#endif
