#ifndef FAREBOX_CONSOLE_REPLY_H
#define FAREBOX_CONSOLE_REPLY_H

#include "base/str.h"

#include <event2/http.h>

enum {
    HTTP_SEE_OTHER = 303,
    HTTP_REFUSED = 403,
    HTTP_STALE = 409,
    HTTP_WRONG_TYPE = 415,
    HTTP_TOO_SLOW = 504
};

/* Each answers `request`, which is then gone, under the headers that keep a page to itself. */

void reply_json(struct evhttp_request *request, int status, struct str json);
void reply_error(struct evhttp_request *request, int status, const char *message);
void reply_redirect(struct evhttp_request *request, const char *location);

/** With the file of console/ that `name` names; "" is the page itself. */
void reply_file(struct evhttp_request *request, struct str name);

#endif
