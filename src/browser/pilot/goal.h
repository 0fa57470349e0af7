#ifndef FAREBOX_BROWSER_PILOT_GOAL_H
#define FAREBOX_BROWSER_PILOT_GOAL_H

#include "browser/pilot/secrets.h"
#include "browser/pilot/words.h"

/* A goal as the parts that must each be carried out, in order. */

enum part_kind {
    PART_OPEN,  /* reach a page */
    PART_CLICK, /* a named control */
    PART_ACT,   /* any other verb, which is among the words: "sign in as ann", "archive the second note" */
    PART_SET,   /* give controls their values */
    PART_SUBMIT,
    PART_SEARCH, /* for `value` */
    PART_FIND,   /* a fact */
    PART_PAGE,   /* go to page `ordinal` */
    PART_DIALOG, /* answer one */
    PART_WAIT,
    PART_BACK,
    PART_PRESS, /* the key `value` */
    PART_SCROLL,
    PART_KIND_COUNT
};

enum { ORDINAL_LAST = -1 };

struct part {
    enum part_kind kind;
    struct str text;
    struct str verb;
    struct words words; /* what it is about */
    struct str value;
    int ordinal;   /* from 1; 0 for none */
    bool pages_on; /* what it is about is on a later page of this list */
};

struct goal {
    struct str text; /* with stand-ins for its passwords */
    struct secrets secrets;
    struct part *parts;
    size_t part_count;
    struct str forbidden; /* what it says not to do, one a line */
};

struct goal goal_read(struct arena *arena, struct str text);

/** Whether a clause that begins with this word asks for an act, and does not merely name a page. */
bool goal_knows_verb(struct str word);

#endif
