#ifndef FAREBOX_BROWSER_PILOT_REPLY_H
#define FAREBOX_BROWSER_PILOT_REPLY_H

#include "browser/pilot/sight.h"
#include "session/panel.h"

/* What a site said in reply to a step. Refusals have no fixed words, so only a yes is ever recognised. */

enum reply {
    REPLY_NONE,     /* no sentence, though there may be new rows, figures or controls */
    REPLY_DOUBTFUL, /* it hedges, warns, or is more like a refusal than a confirmation */
    REPLY_NEUTRAL,
    REPLY_WARM, /* it is like a confirmation */
    REPLY_YES,  /* it says that the thing was done */
};

/** How likely a sentence may be to refuse, and still raise no doubt, given what else the step brought about.
 */
#define LEEWAY_NONE 0.15f
#define LEEWAY_SENT 0.4f     /* a request went */
#define LEEWAY_RELEASED 0.6f /* and no field holds on to what was typed */
#define LEEWAY_GONE 0.75f    /* and the control has gone */

/** `news` is what `now` has gained. `panel` may be NULL. */
enum reply reply_in(struct panel *panel, const struct sight *now, struct str news, float leeway);

/** Whether `now` lists something that answers a search for `query`, made on `before`. */
bool reply_lists(const struct sight *before, const struct sight *now, struct str query);

#endif
