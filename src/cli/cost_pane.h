#ifndef FAREBOX_CLI_COST_PANE_H
#define FAREBOX_CLI_COST_PANE_H

#include "cli/conversation.h"
#include "view/cost_pane.h"

/** Whether the report can be a pane, or is being drawn in one. */
bool call_has_panes(const struct call *call);

/** Reports one tab. In a pane it waits for no import; elsewhere it imports first. */
int cost_tab_run(struct call *call, enum cost_tab tab, bool all_repositories, struct calendar *calendar);

/** Goes on as `cost NAME`. */
int cost_run_report(struct call *call, const char *name);

/** For the band. Its `account` is NULL if the ledger cannot be read. */
struct running_cost call_running_cost(struct call *call, const struct vitals *vitals);

#endif
