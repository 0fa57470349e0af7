#include "cli/conversation.h"

#include "view/band.h"
#include "view/lessons.h"

static int run(struct call *call) {
    if (call->word_count)
        return call_switch(call, "band", "band", call->words[0]);
    struct band band = {0};
    if (call_vitals(call, &band.vitals) < 0)
        return COMMAND_FAILED;
    bool above_prompt = call->event && call->event->columns;
    call->report->tight = true;
    lesson_card(call->report, &band.vitals);
    if (above_prompt && !band.vitals.settings->coach.band)
        return COMMAND_DONE;
    band_view(call->report, &band);
    call->redraw_ms = band_changes_in_ms(&band);
    return COMMAND_DONE;
}

const struct command command_band = {
    "band", "[on|off]", "Print the band that stands above the prompt, or show or hide it",
    run,    ANYWHERE,   .most_words = 1,
};
