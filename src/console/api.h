#ifndef FAREBOX_CONSOLE_API_H
#define FAREBOX_CONSOLE_API_H

#include "console/edits.h"
#include "console/reports.h"

/** Answers a request that has been let in. `path` is what follows "/TOKEN/". */
void api_answer(struct editor *editor, struct reports *reports, struct arena *arena,
                struct evhttp_request *request, struct str path);

#endif
