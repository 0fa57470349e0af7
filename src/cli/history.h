#ifndef FAREBOX_CLI_HISTORY_H
#define FAREBOX_CLI_HISTORY_H

#include "cli/command.h"

/**
 * The ledger, with all that is new in the history of `host` (NULL for every host) read into it, and
 * priced by the settings that call_settings loaded. In a terminal, progress and damage go to standard
 * error; in /route, damage is a line of the report.
 */
struct ledger *call_history(struct call *call, const char *host);

/** On standard error, or in /route as a line of the report. */
void call_warn(struct call *call, const char *message);

/** Keeps or erases prompts' text in the ledger, if there is one, as the settings say. */
int call_follow_text_setting(struct call *call, const struct settings *settings);

#endif
