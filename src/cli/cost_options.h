#ifndef FAREBOX_CLI_COST_OPTIONS_H
#define FAREBOX_CLI_COST_OPTIONS_H

#include "cli/command.h"
#include "view/spending.h"

enum cost_report {
    COST_DAILY,
    COST_WEEKLY,
    COST_MONTHLY,
    COST_SESSION,
    COST_BLOCKS,
    COST_PROMPTS,
    COST_COMMANDS,
    COST_REBUILDS,
    COST_LAST,
    COST_HISTORY,
    COST_SUMMARY,
    COST_CONVERSATIONS,
    COST_TIMELINE,
    COST_OVERVIEW
};

extern const char *const cost_report_names[COST_OVERVIEW];

/** What `cost` was asked for. */
struct cost_query {
    enum cost_report report;
    struct selection selection;
    struct cost_style style;
    struct period period;
    bool by_project;
    bool all_repositories;
    bool no_import;
    int64_t block_ms;
    struct block_choice blocks;
};

extern const struct command_option cost_options[];

/** The names that --host takes; the list ends with NULL. */
const char *const *cost_hosts(struct arena *arena);

/** Checks every argument, and sets how the call's report is drawn. */
int cost_query_read(struct call *call, struct calendar *calendar, struct cost_query *query);

#endif
