#include "cli/cost_pane.h"

#include "coach/handoffs.h"
#include "view/band.h"
#include "view/lessons.h"

static size_t waiting_handoffs(struct call *call) {
    const struct event *event = call_conversation(call);
    struct shelf shelf = shelf_open(call->arena, &call->core->paths, event->host, event->at);
    return shelf_count_waiting(&shelf, paths_repository_name(call->arena, call_folder(call)), event->session);
}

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
    band.handoffs = band.vitals.settings->coach.handoffs ? waiting_handoffs(call) : 0;
    band.cost = call_running_cost(call, &band.vitals);
    band_view(call->report, &band);
    call->redraw_ms = call->redraw_ms ? call->redraw_ms : band_changes_in_ms(&band);
    return COMMAND_DONE;
}

const struct command command_band = {
    "band", "[on|off]", "Print the band that stands above the prompt, or show or hide it",
    run,    ANYWHERE,   .most_words = 1,
};
