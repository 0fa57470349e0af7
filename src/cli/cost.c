#include "cli/history.h"

static int run(struct call *call) {
    struct settings settings;
    return call_settings(call, &settings) == 0 && call_history(call, NULL) ? COMMAND_DONE : COMMAND_FAILED;
}

const struct command command_cost = {"cost", NULL, "Read the hosts' history into the ledger", run,
                                     .place = ANYWHERE};
