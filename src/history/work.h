#ifndef FAREBOX_HISTORY_WORK_H
#define FAREBOX_HISTORY_WORK_H

#include "base/str.h"

/** unverified_after, over the current turn of a Claude Code transcript. Reads only the end of the file. */
bool history_work_is_unverified(const char *transcript, const char *project);

#endif
