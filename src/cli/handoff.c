#include "cli/conversation.h"

#include "coach/handoff_writing.h"
#include "view/format.h"

static struct str focus_of(const struct call *call) {
    struct buf focus = {0};
    for (size_t i = 0; i < call->word_count; i++)
        buf_printf(&focus, "%s%s", i ? " " : "", call->words[i]);
    return buf_finish_str(&focus, call->arena);
}

static int remember(struct call *call, const struct written_handoff *written) {
    struct state state;
    if (call_state(call, &state) < 0)
        return -1;
    state.conversation.handoff.tried_at = state.conversation.prompts;
    handoff_renew_cache(&state.conversation.main.cache, written);
    return state_close(&state, &call->err);
}

static void report(struct call *call, const struct written_handoff *written) {
    struct arena *arena = call->arena;
    view_datum(call->report, "path", written->path);
    view_datum(call->report, "model", written->model);
    view_number(call->report, "usd", NULL, written->usd, NULL);
    view_flag(call->report, "estimated", NULL, written->estimated, NULL);
    view_line(call->report, TONE_GOOD, "Handoff saved: %s", written->path);
    view_line(call->report, TONE_DIM, "Written by %s, %s: %s%s at API prices.",
              format_model(arena, written->model),
              written->read_cache ? "from the cache" : "without the cache",
              written->estimated ? "about " : "", format_usd(arena, written->usd));
    const char *clear = call->event ? call->event->host->clear_command : NULL;
    view_line(call->report, TONE_DIM, "After %s, /route handoffs has it ready to resume.",
              or_else(clear, "/clear"));
    call->toast = "Handoff saved";
}

static int run(struct call *call) {
    struct vitals vitals;
    if (call_may_change(call) < 0 || call_vitals(call, &vitals) < 0)
        return COMMAND_FAILED;
    if (!call_relay(call))
        return fail(&call->err, "this host cannot ask its model for a handoff");
    struct journal journal = journal_for(call->arena, call->event);
    struct handoff_writer writer = {&call->core->paths, call->event, &vitals, call->relay, &journal};
    if (!call->relay->has_results) {
        handoff_ask(&writer, focus_of(call));
        return COMMAND_DONE;
    }
    struct written_handoff written;
    int status = handoff_take(&writer, &written, &call->err);
    journal_write(&journal, call->core);
    if (status < 0)
        return COMMAND_FAILED;
    report(call, &written);
    return remember(call, &written);
}

const struct command command_handoff = {
    "handoff", "[FOCUS]", "Have the conversation's model write a handoff, and save it",
    run,       IN_HOST,   .most_words = SIZE_MAX,
};
