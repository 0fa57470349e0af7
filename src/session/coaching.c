#include "session/exchange.h"

void on_tool_done(struct exchange *x) {
    struct deed deed = x->event->host->read_deed(x->arena, &x->event->call);
    if (deed.kind == DEED_PLAN || deed.kind == DEED_WRITE)
        deed.subject = paths_shorten(x->arena, &x->core->paths, deed.subject);
    signals_note_deed(x->arena, &x->conversation->signals, &deed, is_set(x->event->agent));
}

void coach_handoff_saved(struct exchange *x, const char *path, double usd) {
    (void)usd;
    x->conversation->signals.handoff = paths_shorten(x->arena, &x->core->paths, path);
}
