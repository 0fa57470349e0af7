#ifndef FAREBOX_CLI_ROUTE_LINE_H
#define FAREBOX_CLI_ROUTE_LINE_H

#include "cli/command.h"

/* /route is the command line, typed in a host. */

/** This fits 80 columns after a host's margin. Text is no wider, as it stays when the window shrinks. */
enum { HOST_COLUMNS = 74 };

/** Makes the event a command, and returns true, if it is a prompt that stands for one. */
bool route_line_catch(struct arena *arena, struct event *event);

/** Runs the command in the text of the call's event. */
int route_line_run(struct call *call);

/** Its report, or its error. */
const char *route_line_text(struct call *call, int status, size_t columns);

#endif
