#ifndef FAREBOX_VIEW_LESSONS_H
#define FAREBOX_VIEW_LESSONS_H

#include "coach/vitals.h"
#include "view/view.h"

/** The card above the band, if a lesson is up. */
void lesson_card(struct view *parent, const struct vitals *vitals);

/** Learn mode's switch and topics. `lessons` are a conversation's, and `host` its host, or NULL. */
void learn_view(struct view *parent, const struct coach_settings *settings, const struct showings *showings,
                const struct lessons *lessons, const struct host *host);

void topic_view(struct view *parent, const struct coach_settings *settings, enum topic topic,
                const struct host *host);

#endif
