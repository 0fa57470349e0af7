#include "console/server.h"

#include "base/clock.h"
#include "base/file.h"
#include "console/api.h"
#include "console/connections.h"
#include "console/instance.h"
#include "console/token.h"
#include "settings/settings.h"

#include <netinet/in.h>
#include <signal.h>
#include <strings.h>
#include <sys/socket.h>

#define LOOPBACK "127.0.0.1"

/* A browser sends every port the cookies of all others, so headers may be long. */
enum { MOST_HEADER_BYTES = 32 * 1024, MOST_BODY_BYTES = MIB, SILENT_SECONDS = 10 };

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP};

struct server {
    struct core *core;
    struct arena scratch; /* of one request or tick */
    struct event_base *loop;
    struct evhttp *http;
    /* These are libevent's, opaque, and only share their tag with the events of a conversation. */
    struct event *events[COUNT(ending_signals) + 1];
    struct connections connections;
    struct editor editor;
    struct reports reports;
    const char *names[2]; /* that a Host header may give */
    const char *token;
    const char *address;
    int64_t used_at;
};

static const char *header(struct evhttp_request *request, const char *name) {
    return evhttp_find_header(evhttp_request_get_input_headers(request), name);
}

/* Another site's name can be made to resolve to this machine, and any site can send requests here. */
static bool is_foreign(struct server *server, struct evhttp_request *request) {
    const char *host = header(request, "Host");
    const char *origin = header(request, "Origin");
    return str_index(str_from(host), server->names, COUNT(server->names)) < 0 ||
           (origin && !same_text(origin, arena_printf(&server->scratch, "http://%s", host)));
}

/* A form cannot send this type, and another site's script must ask first. */
static bool is_json(struct server *server, struct evhttp_request *request) {
    struct str type = str_from(header(request, "Content-Type"));
    return strcasecmp(arena_copy(&server->scratch, str_trim(str_cut(&type, ';'))), "application/json") == 0;
}

static void on_request(struct evhttp_request *request, void *context) {
    struct server *server = context;
    struct arena *arena = &server->scratch;
    struct str whole = str_skip(str_from(evhttp_uri_get_path(evhttp_request_get_evhttp_uri(request))), 1);
    struct str path = whole;
    struct str first = str_cut(&path, '/');
    bool has_token = token_matches(server->token, first);
    if (is_foreign(server, request)) {
        reply_error(request, HTTP_REFUSED, "the console answers only its own page");
    } else if (has_token ? first.len == whole.len /* relative links need the slash */
                         : str_is(first, TICKET_PART) && ticket_redeem(arena, &server->core->paths, path)) {
        reply_redirect(request, arena_printf(arena, "/%s/", server->token));
    } else if (!has_token) {
        reply_error(request, HTTP_REFUSED, "this address is not valid; `farebox console` gives one that is");
    } else if (evhttp_request_get_command(request) == EVHTTP_REQ_POST && !is_json(server, request)) {
        reply_error(request, HTTP_WRONG_TYPE, "the content type must be application/json");
    } else {
        server->used_at = clock_now_ms();
        connections_trust(&server->connections, request);
        api_answer(&server->editor, &server->reports, arena, request, path);
    }
    arena_reset(arena);
}

static int64_t idle_limit_ms(struct server *server) {
    struct settings settings;
    struct error shown_on_page;
    if (settings_load(&server->scratch, server->core->paths.config, &settings, &shown_on_page) < 0)
        settings = (struct settings){0};
    return json_integer(settings_value(&settings, JSON_PATH("console", "idle_minutes")), 1) * MINUTE_MS;
}

static void on_tick(evutil_socket_t none, short what, void *context) {
    struct server *server = context;
    (void)none, (void)what;
    reports_drop_abandoned(&server->reports);
    int64_t now = clock_now_ms();
    if (instance_was_asked_for(&server->scratch, &server->core->paths) || server->reports.children.first)
        server->used_at = now;
    if (now - server->used_at >= MINUTE_MS && now - server->used_at >= idle_limit_ms(server))
        event_base_loopexit(server->loop, NULL);
    arena_reset(&server->scratch);
}

static void on_signal(evutil_socket_t number, short what, void *loop) {
    (void)number, (void)what;
    event_base_loopexit(loop, NULL);
}

static int listen_on_loopback(struct server *server, struct arena *arena, struct error *err) {
    struct evhttp_bound_socket *bound = evhttp_bind_socket_with_handle(server->http, LOOPBACK, 0);
    struct sockaddr_in address = {0};
    socklen_t size = sizeof(address);
    if (!bound || getsockname(evhttp_bound_socket_get_fd(bound), (struct sockaddr *)&address, &size) < 0)
        return fail_errno(err, "listen on", LOOPBACK);
    server->names[0] = arena_printf(arena, LOOPBACK ":%d", ntohs(address.sin_port));
    server->names[1] = arena_printf(arena, "localhost:%d", ntohs(address.sin_port));
    server->address = arena_printf(arena, "http://%s/%s/", server->names[0], server->token);
    return 0;
}

static void set_callbacks(struct server *server) {
    evhttp_set_allowed_methods(server->http, EVHTTP_REQ_GET | EVHTTP_REQ_POST);
    evhttp_set_max_headers_size(server->http, MOST_HEADER_BYTES);
    evhttp_set_max_body_size(server->http, MOST_BODY_BYTES);
    evhttp_set_timeout(server->http, SILENT_SECONDS);
    evhttp_set_gencb(server->http, on_request, server);
    connections_limit(&server->connections, server->http);
    server->events[0] = event_new(server->loop, -1, EV_PERSIST, on_tick, server);
    event_add(server->events[0], &(struct timeval){.tv_sec = 1});
    for (size_t i = 0; i < COUNT(ending_signals); i++) {
        server->events[i + 1] = evsignal_new(server->loop, ending_signals[i], on_signal, server->loop);
        event_add(server->events[i + 1], NULL);
    }
}

struct server *server_open(struct core *core, struct arena *arena, struct error *err) {
    struct server *server = ARENA_NEW(arena, struct server, 1);
    *server = (struct server){.core = core, .token = token_new(arena, err), .used_at = clock_now_ms()};
    if (!server->token)
        return NULL;
    server->loop = event_base_new();
    if (!server->loop) {
        error_from_errno(err, "start", "the console");
        return NULL;
    }
    server->http = evhttp_new(server->loop);
    server->editor = (struct editor){.core = core};
    server->reports = (struct reports){&core->paths, .children.loop = server->loop};
    set_callbacks(server);
    if (listen_on_loopback(server, arena, err) == 0)
        return server;
    server_close(server);
    return NULL;
}

const char *server_address(const struct server *server) {
    return server->address;
}

void server_run(struct server *server) {
    signal(SIGPIPE, SIG_IGN);
    event_base_dispatch(server->loop);
    tickets_void(&server->scratch, &server->core->paths);
}

void server_close(struct server *server) {
    reports_close(&server->reports);
    evhttp_free(server->http);
    for (size_t i = 0; i < COUNT(server->events); i++)
        event_free(server->events[i]);
    event_base_free(server->loop);
    arena_free(&server->scratch);
}
