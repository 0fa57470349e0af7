#include "cli/conversation.h"

#include "base/clock.h"
#include "history/transcript.h"
#include "session/session.h"
#include "settings/schema.h"

#include <string.h>

const struct event *call_conversation(struct call *call) {
    if (call->event)
        return call->event;
    struct event *event = ARENA_NEW(call->arena, struct event, 1);
    *event = (struct event){EVENT_COMMAND, &claude_host, .at = clock_now_ms(), .folder = "."};
    event->transcript =
        claude_host.latest_transcript(call->arena, &call->core->paths, paths_repository(call->arena, "."));
    if (!event->transcript) {
        error_set(&call->err, "there has been no conversation in this repository");
        return NULL;
    }
    struct str name = str_from(strrchr(event->transcript, '/') + 1);
    event->session = arena_copy(call->arena, str_cut(&name, '.'));
    return event;
}

static int open_state(struct call *call, const struct event *event, struct state *state) {
    return event ? state_open(call->arena, call->core->paths.sessions, event->host->name, event->session,
                              state, &call->err)
                 : -1;
}

int call_state(struct call *call, struct state *state) {
    return open_state(call, call_conversation(call), state);
}

static const struct event *with_lineup(struct arena *arena, const struct event *event,
                                       const struct state *state, const struct settings *settings) {
    struct event *copy = ARENA_NEW(arena, struct event, 1);
    *copy = *event;
    copy->lineup = session_lineup(arena, event, &state->conversation, settings);
    return copy;
}

const struct event *call_event_with_lineup(struct call *call) {
    struct settings settings;
    struct state state;
    struct call quiet = *call; /* a command that needs either reports its failure */
    if (!call->event || call->event->host->catalogue || call_settings(&quiet, &settings) < 0 ||
        call_state(&quiet, &state) < 0)
        return call->event;
    state_close(&state, &quiet.err);
    return with_lineup(call->arena, call->event, &state, &settings);
}

struct relay *call_relay(struct call *call) {
    if (!call->relay && call->event && call->event->can_ask)
        call->relay = panel_relay(call->arena, call_event_with_lineup(call));
    return call->relay;
}

int call_vitals(struct call *call, struct vitals *vitals) {
    struct settings *settings = ARENA_NEW(call->arena, struct settings, 1);
    struct state *state = ARENA_NEW(call->arena, struct state, 1);
    const struct event *event = call_conversation(call);
    if (!event || call_settings(call, settings) < 0 || open_state(call, event, state) < 0 ||
        state_close(state, &call->err) < 0)
        return -1;
    /* Without an adapter, and until a resumed conversation's first prompt, only the transcript knows. */
    struct conversation *c = &state->conversation;
    if (!c->adapter_alive || !c->caught_up) {
        struct cache recorded = transcript_cache(call->arena, event->host->history, event->transcript);
        /* A host that resumes a conversation tells its size, but not its model. */
        if (recorded.used_at && c->main.cache.tokens && !is_set(c->main.cache.model))
            c->main.cache = recorded;
        cache_catch_up(&c->main.cache, &recorded);
    }
    *vitals = vitals_of(call->arena, settings, c, with_lineup(call->arena, event, state, settings));
    return 0;
}

bool call_pane(struct call *call, const char *id, const char *title, const char *view) {
    bool drawn = call->event && call->event->can_draw && !call->json;
    if (drawn)
        call->pane = (struct pane){id, title, view};
    return drawn;
}

int call_switch(struct call *call, const char *key, const char *label, const char *word) {
    struct settings settings;
    struct json_path path;
    if (word) {
        struct settings_edit edit = call_edit(call);
        settings_set(&edit, key, word);
        if (settings_commit(&edit) < 0)
            return COMMAND_FAILED;
    }
    if (call_settings(call, &settings) < 0 || !schema_find(call->arena, key, &path, &call->err))
        return COMMAND_FAILED;
    struct json value = settings_value(&settings, path);
    const char *json = arena_copy(call->arena, value.span);
    const char *shown = json_type(value) != JSON_BOOL ? json : json_bool(value, false) ? "on" : "off";
    view_json(call->report, key, label, json, or_else(json_string(call->arena, value), shown));
    return COMMAND_DONE;
}
