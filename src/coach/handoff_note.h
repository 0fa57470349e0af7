#ifndef FAREBOX_COACH_HANDOFF_NOTE_H
#define FAREBOX_COACH_HANDOFF_NOTE_H

#include "base/error.h"
#include "base/memory.h"

struct handoff_step {
    const char *owner; /* "you" for the tag "(you)"; NULL if it has none */
    const char *text;
};

/** What a handoff says, as plain text on single lines. */
struct handoff_note {
    const char *title;                /* its first top-level heading, or NULL */
    const char *goal;                 /* the first paragraph under "Goal", or else after the title; or NULL */
    const struct handoff_step *steps; /* the items under "Open steps" that are not ticked */
    size_t step_count;
};

/** Fails for a file that cannot be read, or is over the limit. */
int handoff_note_read(struct arena *arena, const char *path, struct handoff_note *note, struct error *err);

#endif
