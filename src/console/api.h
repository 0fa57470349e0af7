#ifndef FAREBOX_CONSOLE_API_H
#define FAREBOX_CONSOLE_API_H

#include "console/reports.h"
#include "session/core.h"

/** Answers a request that has been let in. `path` is what follows "/TOKEN/". */
void api_answer(struct core *core, struct reports *reports, struct arena *arena,
                struct evhttp_request *request, struct str path);

#endif
