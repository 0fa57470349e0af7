#ifndef FAREBOX_CLI_SCORING_H
#define FAREBOX_CLI_SCORING_H

#include "cli/command.h"

/** `selftest --cases`: scores each of `judges` (names with commas between; NULL for the usual) on a file. */
int score_judges(struct call *call, const struct settings *settings, const char *path, const char *judges);

#endif
