#ifndef FAREBOX_BROWSER_PILOT_BINDER_H
#define FAREBOX_BROWSER_PILOT_BINDER_H

#include "browser/pilot/form.h"

/* The words of a part and the controls of a form, as form.c pairs them off. */

struct binder {
    const struct sight *sight;
    const struct part *part;
    struct filling filling;
    size_t *label_of; /* for each word, the widget that it names, or NO_WIDGET */
    bool *is_bound;   /* for each widget */
};

/* Words [from, to) of the part. */
struct run {
    size_t from;
    size_t to;
};

struct words binder_words_in(const struct binder *binder, struct run run);
void use_up(struct binder *binder, struct run run);
void use_up_like(struct binder *binder, struct words said);
bool binder_is_free(const struct binder *binder, size_t word);
bool binder_is_open(const struct binder *binder, size_t index);
void add_binding(struct binder *binder, struct binding binding, struct run run);
/** Like controls in rows are told apart by their row, which must have the names that the part gives. */
double row_fit(const struct binder *binder, const struct control *control);
bool is_same_piece(const struct word *word);
/** The run of free words that says the most of `name`, and how much that is, from 0 to 1. */
double mention_of(const struct binder *binder, struct words name, struct run *best);
bool is_described(const struct widget *widget, const char *pattern);
bool binder_has_open(const struct binder *binder, const char *pattern, size_t *found);
struct str binder_text_of(const struct binder *binder, struct run run);
size_t option_for(const struct binder *binder, const struct widget *select, struct run *run);
bool give_value(struct binder *binder, size_t index, struct run run);
/** A quotation, or else words up to the next label or joint. Prose runs on over its joints. */
struct run value_from(const struct binder *binder, size_t from, bool is_prose);

#endif
