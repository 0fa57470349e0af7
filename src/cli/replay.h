#ifndef FAREBOX_CLI_REPLAY_H
#define FAREBOX_CLI_REPLAY_H

#include "cli/command.h"

/** Adds what the preset, or else auto, would have saved in the last 30 days, if that can be said. */
void replay_last_month(struct call *call, const struct settings *settings);

#endif
