#ifndef FAREBOX_BROWSER_PILOT_MEANING_H
#define FAREBOX_BROWSER_PILOT_MEANING_H

#include "browser/pilot/assent.h"
#include "session/panel.h"

/* What the encoder makes of short texts. `panel` may be NULL. */

/** The cosine of the two, or 0 with no model. */
double meaning_likeness(struct panel *panel, struct str first, struct str second);

/** Whether a site's sentence confirms or refuses. With no model, only plain words of success confirm. */
struct assent meaning_assent(struct arena *arena, struct panel *panel, struct str sentence);

#endif
