/* When hints and tools are picked. An adapter is asked for an event of their own, which has its own `ask`. */
#include "session/exchange.h"

void add_context(struct exchange *x, const char *line) {
    x->answer.context = x->answer.context ? arena_printf(x->arena, "%s\n%s", x->answer.context, line) : line;
}

void pick_for_prompt(struct exchange *x) {
    if (is_set(x->event->agent) || x->answer.ask)
        return;
    x->conversation->hints.yields = x->answer.context != NULL;
    if (x->event->from_hook)
        give_hints(x);
    else
        x->answer.pick = tools_are_due(x) || hints_are_due(x);
}

void on_pick(struct exchange *x) {
    give_hints(x);
    if (!x->answer.ask)
        choose_tools(x);
}
