#ifndef FAREBOX_LAUNCH_INVOCATION_H
#define FAREBOX_LAUNCH_INVOCATION_H

#include "base/buf.h"
#include "base/error.h"

/** A command line, and what it adds to the environment. Both lists end with NULL. */
struct invocation {
    const char *const *argv;
    const char *const *variables; /* NAME=VALUE */
};

/** The process's environment with the invocation's variables on top, and none of an outer start's. */
const char *const *invocation_environment(struct arena *arena, const struct invocation *invocation);

/** One line for a shell. It holds no character that a terminal would obey. */
const char *invocation_text(struct arena *arena, const struct invocation *invocation);

/** Replaces the process. It returns only if it fails. */
int invocation_execute(struct arena *arena, const struct invocation *invocation, struct error *err);

#endif
