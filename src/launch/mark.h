#ifndef FAREBOX_LAUNCH_MARK_H
#define FAREBOX_LAUNCH_MARK_H

#include "base/memory.h"

/*
 * How a host is told which of its flags `farebox start` chose. Whatever the agent runs inherits the
 * variable, so it names the prompt that it was made for, and means nothing to a host with another.
 */

#define START_VARIABLE "FAREBOX_START"
#define LEAN_VARIABLE "FAREBOX_LEAN"

struct start_mark {
    bool is_ours; /* the other fields are false without it */
    bool chose_model;
    bool chose_effort;
};

/** NAME=VALUE, for a host whose arguments end with "--" and `prompt`. */
const char *start_mark_write(struct arena *arena, const char *prompt, bool chose_model, bool chose_effort);

/** From the environment, for the conversation that begins with `prompt`. */
struct start_mark start_mark_for(struct arena *arena, struct str prompt);

/** The same for the host with these `arguments`, each followed by a NUL. */
struct start_mark start_mark_read(struct arena *arena, struct str arguments);

#endif
