#ifndef FAREBOX_BROWSER_PILOT_WORDS_H
#define FAREBOX_BROWSER_PILOT_WORDS_H

#include "base/memory.h"

/* English as goals and pages use it: words that compare by sense, and phrases. */

enum weight {
    WEIGHT_MINOR, /* "the" */
    WEIGHT_SOFT,  /* says what sort of thing is meant, and need not be on the page: "link" */
    WEIGHT_PLAIN,
    WEIGHT_EXACT, /* a number, a proper name or a quotation: nothing like it will do */
};

struct word {
    struct str text;
    uint64_t sense; /* shared by its inflections and close synonyms */
    enum weight weight;
    struct str literal; /* the quotation or address that it is in */
    bool after_break;   /* a comma or the like comes before it */
    bool is_aside;      /* a goal's: it says where, when or why, which a page need not repeat */
    bool met;           /* a goal's: a control has taken it */
    bool passed;        /* a goal's: a control on the way here was named so */
};

struct words {
    struct word *at;
    size_t count;
};

/** They point into `text`. */
struct words words_of(struct arena *arena, struct str text);
struct words words_joined(struct arena *arena, struct words first, struct words second);

bool words_include(struct words words, const struct word *word);
/** Whether `words` has `first` with `second` straight after it. */
bool words_have_pair(struct words words, const struct word *first, const struct word *second);
/** How many plain words `others` has in the same form: "High" is nearer to "High" than "Highest" is. */
size_t words_spelt_alike(struct words words, struct words others);
size_t words_count(struct words words, enum weight least);
/** How many of `words` weigh at least `least` and are among `others`. */
size_t words_shared(struct words words, struct words others, enum weight least);
/** The same, as a share of those that weigh so much. */
double words_share(struct words words, struct words others, enum weight least);
/** The text from the first word to the last. */
struct str words_span(const struct word *first, const struct word *last);

/** `list` is a literal in lower case, with spaces between its words. */
bool word_among(const struct word *word, const char *list);
bool word_is_number(const struct word *word);
/** Whether a page has yet to account for it. */
bool word_is_wanted(const struct word *word);

/** A copy with each quotation's inside blanked out, so that no phrase is found there. */
struct str quotes_blanked(struct arena *arena, struct str text);
struct str unquoted(struct str text);
/** What follows `part`, which lies in `text`. */
struct str text_after(struct str text, struct str part);

/* A `pattern` is a PCRE literal, compiled once. Case is ignored, and ^ and $ hold at each line. */

struct phrase {
    struct str whole;
    struct str group; /* the first that took part */
};
bool phrase_find(struct str text, const char *pattern, struct phrase *found);
bool says(struct str text, const char *pattern);

#endif
