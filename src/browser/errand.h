#ifndef FAREBOX_BROWSER_ERRAND_H
#define FAREBOX_BROWSER_ERRAND_H

#include "browser/task.h"
#include "settings/settings.h"

/* What the command and the MCP tool have in common. */

enum { MOST_BROWSER_STEPS = 200, LONGEST_BROWSER_TASK_S = 3600, LONGEST_GOAL = 8000 };

/** A task as the settings would have it, still without its goal, address and panel. */
struct browser_task errand_usual(struct arena *arena, const struct settings *settings, const char *home);

/** Checks the goal, runs the task, and writes what its judges cost to the ledger. */
int errand_run(struct arena *arena, const struct browser_task *task, struct browser_result *result,
               struct error *err);

#endif
