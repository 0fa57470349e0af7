#ifndef FAREBOX_GUARD_RULE_TERMS_H
#define FAREBOX_GUARD_RULE_TERMS_H

#include "guard/rule/ban.h"
#include "guard/rule/statement.h"

/* The terms on which a prohibition holds, from the words around what it names. */

/** A rule that can be lifted by asking still holds. */
#define PERMISSION "ask*|approv*|permission|request*|told|instruct*|explicit*|confirm*|consent|user*"

enum breadth {
    BREADTH_FULL,
    BREADTH_TASK,     /* "use `x` to search": full, except for a program of many uses */
    BREADTH_PURPOSE,  /* "for logging": full for a thing that is well known, and else as the next */
    BREADTH_OCCASION, /* "when retrying": only near its cues */
    BREADTH_UNKNOWN,  /* "before the lock is held": no pattern can tell */
};

struct terms {
    struct scope scope;
    enum breadth breadth;
    bool is_hedged;        /* the clause may only describe, so only what is well known is banned */
    const char *cues;      /* the stems of words that tell the purpose or occasion, one a line */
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

/* The steps that terms.c shares with setting.c and exception.c. The readers start after the preposition. */

void terms_worsen(struct terms *terms, enum breadth breadth);
/** The same, with cues from `words`. */
void terms_narrow(struct arena *arena, struct terms *terms, enum breadth breadth, struct words words);
void terms_allow(struct arena *arena, struct terms *terms, const char *things);
void terms_read_within(struct arena *arena, struct words *words, struct terms *terms);
void terms_read_purpose(struct arena *arena, struct words *words, struct terms *terms);
void terms_read_except(struct arena *arena, struct words *words, struct terms *terms);

#endif
