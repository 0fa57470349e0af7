#ifndef FAREBOX_BASE_HTTP_H
#define FAREBOX_BASE_HTTP_H

#include "base/buf.h"
#include "base/error.h"

/** Zeroed, it is ready. It loads libcurl when first used, and keeps its connection. */
struct http {
    void *handle;
    int64_t retry_after_s; /* as the last reply asked; 0 if it did not */
};

struct http_post {
    const char *url;
    const char *bearer; /* may be unset */
    struct str body;
    int limit_ms;               /* for all of it */
    const char *const *headers; /* "Name: value", up to a NULL; unset for those of JSON */
};

/** Returns the status. One try, no redirects, at most 1 MiB back. No message holds the key or the body. */
int http_post(struct http *http, const struct http_post *post, struct buf *body, struct error *err);
void http_close(struct http *http);

/** An http or https address with no password, query or fragment. */
bool http_url_is_plain(struct str url);
/** Whether it names this machine. */
bool http_url_is_local(struct str url);

#endif
