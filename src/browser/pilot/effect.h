#ifndef FAREBOX_BROWSER_PILOT_EFFECT_H
#define FAREBOX_BROWSER_PILOT_EFFECT_H

#include "browser/pilot/pilot.h"

/* Whether the site took what the last press sent, by how the page has changed. */

/** One of reply.h's leeways: how far that change speaks for a yes. */
float effect_leeway(const struct pilot *pilot);

/** `news` is the text that has appeared. `part` may be NULL. */
bool effect_is_shown(const struct pilot *pilot, const struct part *part, struct str news);

#endif
