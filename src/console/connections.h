#ifndef FAREBOX_CONSOLE_CONNECTIONS_H
#define FAREBOX_CONSOLE_CONNECTIONS_H

#include <event2/http.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * Bounds a server's connections, which libevent 2.1 does not. When they are full the oldest that has not
 * shown the token is closed, so that a stranger cannot keep the user out by holding them all.
 */

enum { MOST_CONNECTIONS = 64 };

struct connections {
    struct connection {
        struct evhttp_connection *http;
        bool is_trusted;
    } each[MOST_CONNECTIONS + 1]; /* the oldest first */
    size_t count;
};

/** `connections` starts zeroed, and must outlast `http`. */
void connections_limit(struct connections *connections, struct evhttp *http);

void connections_trust(struct connections *connections, struct evhttp_request *request);

/** Whether the client has closed the connection of a request that is not answered yet. */
bool connection_has_left(struct evhttp_request *request);

#endif
