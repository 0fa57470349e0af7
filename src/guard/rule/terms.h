#ifndef FAREBOX_GUARD_RULE_TERMS_H
#define FAREBOX_GUARD_RULE_TERMS_H

#include "guard/rule/ban.h"
#include "guard/rule/statement.h"

/* The terms on which a prohibition holds, from the words around what it names. */

/** A rule that can be lifted by asking still holds. */
#define PERMISSION "ask*|approv*|permission|request*|told|instruct*|explicit*|confirm*|consent|user*"

enum breadth {
    BREADTH_FULL,
    BREADTH_TASK,    /* "use `x` to search": full, except for a program of many uses */
    BREADTH_PURPOSE, /* "for logging": taken to be full only for a thing that is well known */
    BREADTH_UNKNOWN, /* "before the lock is held": no pattern can tell */
};

struct terms {
    struct scope scope;
    enum breadth breadth;
    const char *allowed;   /* one a line */
    const char *arguments; /* that a command must also have: "to main", "with --force" */
    const char *there;     /* the globs that "there" stands for; set by the caller */
};

/** From what comes before the prohibition: "In src/, ", "Python: ". */
void terms_read_opening(struct arena *arena, struct words words, struct terms *terms);

/** From the subject of "must not". */
void terms_read_subject(struct arena *arena, struct words words, struct terms *terms);

/** From what comes after the things, up to the end of the clause. */
void terms_read_tail(struct arena *arena, struct words words, struct terms *terms);

/** From later clauses and statements such as "Tests may use it." */
void terms_read_exceptions(struct arena *arena, const struct statement *statement, struct words rest,
                           struct terms *terms);

/** From the headings and lead-ins above, where the sentence itself did not say. */
void terms_inherit(struct arena *arena, const struct statement *statement, struct terms *terms);

#endif
