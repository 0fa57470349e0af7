#ifndef FAREBOX_SESSION_SESSION_H
#define FAREBOX_SESSION_SESSION_H

#include "session/journal.h"
#include "session/state.h"

/** Answers one event. It cannot fail: what goes wrong is put in the journal and changes nothing. */
struct answer session_handle(struct core *core, const struct event *event, struct journal *journal);

/** What the user can change for one conversation. */
enum session_control { SESSION_LOOK, SESSION_OFF, SESSION_ON, SESSION_RESUME };

struct session_controls {
    bool off;
    bool model_pinned;
    bool effort_pinned;
};

/** Applies `control` to the conversation of `event`, and tells how it then stands. */
int session_control(struct core *core, struct arena *arena, const struct event *event,
                    enum session_control control, struct session_controls *now, struct error *err);

/** What belongs in the event's `lineup`. session_handle puts it there itself. */
const char *session_lineup(struct arena *arena, const struct event *event, const struct conversation *c,
                           const struct settings *settings);

#endif
