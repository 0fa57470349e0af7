#ifndef FAREBOX_CONSOLE_WELCOME_H
#define FAREBOX_CONSOLE_WELCOME_H

#include "session/core.h"

/** Opens the welcome page if `event` is the first start that someone attends at this machine's screen. */
int welcome_once(const struct core *core, struct arena *arena, const struct event *event, struct error *err);

#endif
