#include "cli/command.h"

#include "base/clock.h"

static int run(struct call *call) {
    struct ledger *ledger = call_may_change(call) < 0 ? NULL : call_ledger(call);
    if (!ledger)
        return COMMAND_FAILED;
    ledger_begin(ledger);
    ledger_reset_counters(ledger, clock_now_ms());
    ledger_forget_refusals(ledger);
    if (ledger_commit(ledger, &call->err) < 0)
        return COMMAND_FAILED;
    view_flag(call->report, "reset", NULL, true,
              "The counters are at zero, and refused models and stopped hints will be tried again. The cost "
              "history is untouched.");
    return COMMAND_DONE;
}

const struct command command_reset = {"reset", NULL, "Zero the counters in status", run, .place = ANYWHERE};
