#include "console/connections.h"

#include "base/memory.h"

#include <event2/bufferevent.h>
#include <event2/event.h>
#include <stdlib.h>
#include <sys/socket.h>

struct arrival {
    struct connections *all;
    struct bufferevent *socket;
};

static void on_close(struct evhttp_connection *http, void *context) {
    struct connections *all = context;
    size_t left = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (all->each[i].http != http)
            all->each[left++] = all->each[i];
    }
    all->count = left;
}

static void add(struct connections *all, struct evhttp_connection *http) {
    all->each[all->count++] = (struct connection){.http = http};
    evhttp_connection_set_closecb(http, on_close, all);
    if (all->count <= MOST_CONNECTIONS)
        return;
    const struct connection *stranger = all->each;
    while (stranger->is_trusted)
        stranger++;
    evhttp_connection_free(stranger->http);
}

/* By now libevent has made the connection, and given it to the socket's callbacks. */
static void on_arrived(evutil_socket_t none, short what, void *context) {
    struct arrival *arrival = context;
    void *http = NULL;
    (void)none, (void)what;
    bufferevent_getcb(arrival->socket, NULL, NULL, NULL, &http);
    if (http)
        add(arrival->all, http);
    bufferevent_decref(arrival->socket);
    free(arrival);
}

static struct bufferevent *on_accept(struct event_base *loop, void *context) {
    struct arrival *arrival = memory_resize(NULL, 1, sizeof(*arrival));
    struct bufferevent *socket = bufferevent_socket_new(loop, -1, BEV_OPT_CLOSE_ON_FREE);
    *arrival = (struct arrival){context, socket};
    bufferevent_incref(socket);
    event_base_once(loop, -1, EV_TIMEOUT, on_arrived, arrival, NULL);
    return socket;
}

void connections_limit(struct connections *connections, struct evhttp *http) {
    evhttp_set_bevcb(http, on_accept, connections);
}

void connections_trust(struct connections *connections, struct evhttp_request *request) {
    for (size_t i = 0; i < connections->count; i++)
        connections->each[i].is_trusted |=
            connections->each[i].http == evhttp_request_get_connection(request);
}

/* libevent does not read while it waits for our answer, so it cannot tell. */
bool connection_has_left(struct evhttp_request *request) {
    struct evhttp_connection *http = evhttp_request_get_connection(request);
    char next = 0;
    return !http || recv(bufferevent_getfd(evhttp_connection_get_bufferevent(http)), &next, 1,
                         MSG_PEEK | MSG_DONTWAIT) == 0;
}
