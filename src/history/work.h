#ifndef FAREBOX_HISTORY_WORK_H
#define FAREBOX_HISTORY_WORK_H

#include "base/str.h"

/**
 * Whether the current turn of a Claude Code transcript has changed code, with no passing test or build
 * since. Prose does not count, nor do scratch files outside `project`. Reads only the end of the file.
 */
bool history_work_is_unverified(const char *transcript, const char *project);

#endif
