#include "cli/conversation.h"

#include "view/lessons.h"

static int list(struct call *call) {
    struct settings settings;
    struct vitals vitals = {0};
    if (call_settings(call, &settings) < 0 || (call->event && call_vitals(call, &vitals) < 0))
        return COMMAND_FAILED;
    struct showings showings = showings_read(call->arena, call->core->paths.data);
    call_pane(call, "learn", "Learn mode", "learn");
    learn_view(call->report, &settings.coach, &showings,
               vitals.conversation ? &vitals.conversation->lessons : NULL, vitals.runs_in);
    return COMMAND_DONE;
}

static int explain(struct call *call, const char *name) {
    struct settings settings;
    enum topic topic = topic_named(name, &call->err);
    if (topic == TOPIC_NONE || call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    topic_view(call->report, &settings.coach, topic, call->event ? call->event->host : NULL);
    return COMMAND_DONE;
}

static int set_muted(struct call *call, const char *name, bool muted) {
    if (topic_named(name, &call->err) == TOPIC_NONE)
        return COMMAND_FAILED;
    struct settings_edit edit = call_edit(call);
    if (muted)
        settings_set(&edit, arena_printf(call->arena, "learn.muted.%s", name), "true");
    else
        settings_remove(&edit, JSON_PATH("learn", "muted", name));
    if (settings_commit(&edit) < 0)
        return COMMAND_FAILED;
    call->toast =
        muted ? arena_printf(call->arena, "Muted. To undo it: %s learn unmute %s", call_prefix(call), name)
              : arena_printf(call->arena, "%s is no longer muted.", name);
    view_datum(call->report, "topic", name);
    view_flag(call->report, "muted", NULL, muted, call->toast);
    return COMMAND_DONE;
}

static int dismiss(struct call *call) {
    struct state state;
    if (call_may_change(call) < 0 || call_state(call, &state) < 0)
        return COMMAND_FAILED;
    state.conversation.lessons.card = TOPIC_NONE;
    view_flag(call->report, "dismissed", NULL, true, "The card is down.");
    return state_close(&state, &call->err);
}

static int run(struct call *call) {
    if (!call->word_count)
        return list(call);
    const char *word = call->words[0];
    if (same_text(word, "mute") || same_text(word, "unmute"))
        return call->word_count == 2
                   ? set_muted(call, call->words[1], same_text(word, "mute"))
                   : fail(&call->err, "%s needs a topic; `%s learn` lists them", word, call_prefix(call));
    if (call->word_count > 1)
        return fail(&call->err, "only mute and unmute take a topic, not '%.40s'", word);
    if (same_text(word, "on") || same_text(word, "off"))
        return call_switch(call, "learn.enabled", "learn mode", word);
    return same_text(word, "dismiss") ? dismiss(call) : explain(call, word);
}

const struct command command_learn = {
    "learn",
    "[on|off | TOPIC | mute TOPIC | unmute TOPIC | dismiss]",
    "List, explain or mute the lessons, or switch learn mode",
    run,
    ANYWHERE,
    .most_words = 2,
};
