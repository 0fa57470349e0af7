#ifndef FAREBOX_CLI_CONVERSATION_H
#define FAREBOX_CLI_CONVERSATION_H

#include "cli/command.h"
#include "coach/vitals.h"

/** That of the /route; in a terminal, one for the latest conversation in this repository. Fails if there is
 * none. */
const struct event *call_conversation(struct call *call);

/** Opens and locks that conversation's state, for a change. Close it with state_close. */
int call_state(struct call *call, struct state *state);

/** Loads the settings, and reads that conversation. */
int call_vitals(struct call *call, struct vitals *vitals);

/** The call's event, fit for host_catalogue, for a command that has no vitals. NULL in a terminal. */
const struct event *call_event_with_lineup(struct call *call);

/** To the host's model; NULL unless the call is a /route whose adapter can ask that. */
struct relay *call_relay(struct call *call);

/**
 * Makes the report the pane `id` where the host has panes. `view` is the command that draws it again, and
 * must change nothing. Returns whether the report will have its controls.
 */
bool call_pane(struct call *call, const char *id, const char *title, const char *view);

/** Sets a switch or a choice to `word`, unless that is NULL, and reports it. */
int call_switch(struct call *call, const char *key, const char *label, const char *word);

#endif
