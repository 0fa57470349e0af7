#ifndef FAREBOX_BROWSER_PILOT_FORM_H
#define FAREBOX_BROWSER_PILOT_FORM_H

#include "browser/pilot/goal.h"
#include "browser/pilot/sight.h"

/* Which of a part's words are the values of which controls. The page's labels say how the part is read. */

struct binding {
    size_t widget;
    struct str value; /* a field's text, or a select's option */
    bool on;          /* a checkbox's or a radio button's */
};

struct filling {
    struct binding *bindings;
    size_t count;
    int form;
    struct words words;  /* the part's, with those that were used marked as met */
    const char *problem; /* a value that its control does not offer */
};

/** For the form that takes the most of the part. */
struct filling filling_for(const struct sight *sight, const struct part *part);

bool binding_holds(const struct sight *sight, const struct binding *binding);
struct action binding_action(const struct sight *sight, const struct binding *binding);

#endif
