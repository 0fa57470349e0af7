#ifndef FAREBOX_MCP_SERVER_H
#define FAREBOX_MCP_SERVER_H

#include "launch/launcher.h"
#include "settings/paths.h"

/**
 * Serves MCP on standard input and output until the input ends or a signal says to stop, and then cancels
 * what is still running. With no `caller`, the client's name tells which host it is.
 */
void mcp_serve(const struct paths *paths, const struct launcher *caller);

#endif
