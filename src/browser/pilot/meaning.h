#ifndef FAREBOX_BROWSER_PILOT_MEANING_H
#define FAREBOX_BROWSER_PILOT_MEANING_H

#include "session/panel.h"

/* What the encoder makes of short texts. With no panel or no model, each of these gives 0. */

/** The cosine of the two. */
double meaning_likeness(struct panel *panel, struct str first, struct str second);

/** Above 0 if a site's message is more like a confirmation than a refusal, and below 0 if it is less. */
double meaning_assent(struct arena *arena, struct panel *panel, struct str message);

#endif
