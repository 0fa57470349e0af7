#ifndef FAREBOX_CONSOLE_SERVER_H
#define FAREBOX_CONSOLE_SERVER_H

#include "session/core.h"

/*
 * The web console. server.c lets a request in, api.c hands it to reports.c or edits.c, and reply.c answers.
 * instance.c keeps it to one for each user, and browser.c opens it.
 */

struct server;

/** Listens on a free port of 127.0.0.1. From here on Ctrl-C ends server_run, and not the process. */
struct server *server_open(struct core *core, struct arena *arena, struct error *err);

/** "http://127.0.0.1:PORT/TOKEN/" */
const char *server_address(const struct server *server);

/** Serves until a signal to end, or until nobody has used it for console.idle_minutes. */
void server_run(struct server *server);

/** Also ends its children. */
void server_close(struct server *server);

#endif
