#include "cli/conversation.h"

#include "view/coach.h"

static int run(struct call *call) {
    struct vitals vitals;
    if (call_vitals(call, &vitals) < 0)
        return COMMAND_FAILED;
    away_view(call->report, &vitals);
    return COMMAND_DONE;
}

const struct command command_away = {
    "away", NULL, "Price each way to step away from this conversation", run, .place = ANYWHERE,
};
