#ifndef FAREBOX_BROWSER_PILOT_TARGET_H
#define FAREBOX_BROWSER_PILOT_TARGET_H

#include "browser/pilot/goal.h"
#include "browser/pilot/names.h"

/* Which control a part of the goal names. */

#define NEXT_PAGE                                                                         \
    "\\A(?:(?:go to )?next(?: page| results| chapter| \\d+)?|(?:older|later|earlier)(?: " \
    "\\w+)?|(?:load|show|view|see) "                                                      \
    "(?:\\d+ )?(?:more|older|earlier|further)(?: \\w+)?|more results|›|»|→|>)\\W*\\z"

struct target {
    size_t widget;     /* NO_WIDGET if none accounts for every word */
    bool is_ambiguous; /* another fits as well */
    double fit;        /* the share of its name that the part says */
};

/** `earlier`, if any, is the page before a search: its links are not results. */
struct target target_named(const struct sight *sight, const struct part *part, const struct sight *earlier);

/**
 * `part` without what only describes: its asides, and a noun after a name that says what sort of thing it is.
 * Names and numbers stay, and so does a word that another control is named by.
 */
struct part part_loosened(const struct sight *sight, const struct part *part);

/** Takes from `loose`, which was made of `part`, the words that the page says of itself and no row does. */
void part_drop_setting(const struct sight *sight, const struct part *part, struct part *loose);

/** The button that answers the open dialog or cookie banner. `wording` is the goal's, or empty to be rid of
 * it. */
size_t target_in_dialog(const struct sight *sight, struct str wording);

/** Whether it is a button in no form, straight after a field that has been filled in, and seems to send it.
 */
bool target_follows_field(const struct sight *sight, size_t button);

/** The best of a form's buttons for these words. */
size_t target_submitting(const struct sight *sight, int form, struct words words);

#endif
