#ifndef FAREBOX_BASE_HTTP_H
#define FAREBOX_BASE_HTTP_H

#include "base/buf.h"
#include "base/error.h"

/** Zeroed, it is ready. It loads libcurl when first used, and keeps its connection. */
struct http {
    void *handle;
};

struct http_post {
    const char *url;
    const char *bearer; /* may be unset */
    struct str json;
    int limit_ms; /* for all of it */
};

/** Returns the status. One try, no redirects, at most 1 MiB back. No message holds the key or the body. */
int http_post(struct http *http, const struct http_post *post, struct buf *body, struct error *err);
void http_close(struct http *http);

/** An http or https address with no password, query or fragment. */
bool http_url_is_plain(struct str url);
/** Whether it names this machine. */
bool http_url_is_local(struct str url);

#endif
