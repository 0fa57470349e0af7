#ifndef FAREBOX_BROWSER_PILOT_EFFECT_H
#define FAREBOX_BROWSER_PILOT_EFFECT_H

#include "browser/pilot/pilot.h"

/* Whether the site took what the last press sent, by how the page has changed. */

/** One of reply.h's leeways: how far that change speaks for a yes. */
float effect_leeway(const struct pilot *pilot);

/** `news` is the text that has appeared. `part` may be NULL. */
bool effect_is_shown(const struct pilot *pilot, const struct part *part, struct str news);

/** Whether the last move only brought up a choice between going ahead and backing out. */
bool effect_awaits_answer(const struct pilot *pilot, struct str news);

#endif
