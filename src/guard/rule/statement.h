#ifndef FAREBOX_GUARD_RULE_STATEMENT_H
#define FAREBOX_GUARD_RULE_STATEMENT_H

#include "guard/rule/words.h"

/** A sentence, heading or table row of an instruction file. It has at least one word, and at most 200. */
struct statement {
    struct words words; /* a row's cells are joined into a sentence with the help of their headers */
    struct str text;    /* as it is written */
    int heading_level;  /* 0 if it is not a heading */
    bool opens_item;    /* it is the first in a list item */
    bool is_checklist;  /* it follows a box, so it says what must be true */
    bool is_quoted;     /* a line of a code block, as one word of code */
    bool continues;     /* it follows `previous` in one paragraph or list item */
    /** What it stands under: the item above, a lead-in that ends in a colon, or a heading. */
    const struct statement *parent;
    const struct statement *previous;
    const struct statement *next;
};

/** Returns the first, or NULL. Front matter and comments have none, nor have most code blocks. */
const struct statement *statements_read(struct arena *arena, struct str markdown);

#endif
