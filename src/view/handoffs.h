#ifndef FAREBOX_VIEW_HANDOFFS_H
#define FAREBOX_VIEW_HANDOFFS_H

#include "base/calendar.h"
#include "coach/handoffs.h"
#include "view/view.h"

/** Which handoffs are shown. */
struct handoffs_filter {
    bool all;    /* repositories */
    bool closed; /* and stale ones are unfolded */
    size_t page; /* from 0 */
};

struct handoffs_screen {
    const struct shelf *shelf;
    const char *repository;
    struct handoffs list;
    struct handoffs_filter filter;
    struct calendar *calendar;
    bool enabled;
    bool is_pane;       /* which has buttons, and pages, so that few files are read */
    const char *prefix; /* of commands, for hints */
};

/** The command that shows them. */
const char *handoffs_command(struct arena *arena, struct handoffs_filter filter);

const char *handoff_id_text(struct arena *arena, const struct handoff *handoff);
const char *handoff_resume_prompt(struct arena *arena, const struct handoff *handoff);

void handoffs_view(struct view *parent, const struct handoffs_screen *screen);

/** For JSON: every one in the list, with all its steps. */
void handoffs_data(struct view *parent, const struct handoffs_screen *screen);

#endif
