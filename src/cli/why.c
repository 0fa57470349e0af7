#include "cli/command.h"

#include "base/clock.h"
#include "view/why.h"

static int run(struct call *call) {
    struct ledger *ledger = call_ledger(call);
    if (!ledger)
        return COMMAND_FAILED;
    const struct past_decision *decision =
        ledger_last_decision(call->arena, ledger, call->event ? call->event->session : NULL);
    if (ledger_status(ledger, &call->err) < 0)
        return COMMAND_FAILED;
    if (decision)
        why_view(call->report, decision, clock_now_ms());
    else
        view_text(call->report, "why", NULL, NULL)->text =
            call->event ? "Nothing has been decided in this conversation yet."
                        : "Nothing has been decided yet.";
    return COMMAND_DONE;
}

const struct command command_why = {
    "why", NULL, "Explain the last decision, with the price of each option", run, .place = ANYWHERE,
};
