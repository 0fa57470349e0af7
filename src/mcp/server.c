#include "mcp/server.h"

#include "base/file.h"
#include "base/json_write.h"
#include "base/lines.h"
#include "mcp/rpc.h"
#include "mcp/tool.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const struct mcp_tool *const tools[] = {&delegate_light_tool, &browser_task_tool};

/* The newest first. A request names the stateless one itself; `initialize` agrees on the others. */
static const char *const versions[] = {"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
enum { STATELESS_VERSION = 0, NEWEST_AGREED_VERSION = 1, NEWEST_VERSION_WITH_BATCHES = 3 };

#define CAPABILITIES STR("{\"tools\":{}}")

/* Clients wait about two seconds for a server to end by itself, and far less after a signal. */
enum { MOST_CALLS = 8, LAST_ANSWERS_MS = 1000, TICK_MS = 10 };

struct slot {
    struct arena arena;
    struct mcp_call call;
    pthread_t thread;
    bool is_taken;
    atomic_bool is_finished;
};

struct server {
    const struct paths *paths;
    const struct launcher *caller;
    int agreed_version;
    struct arena arena; /* of one message */
    struct slot slots[MOST_CALLS];
};

static volatile sig_atomic_t was_signalled;

/* The interrupted read is tried again, and finds the end of the input. */
static void end_input(int signal_number) {
    (void)signal_number;
    was_signalled = true;
    int saved = errno;
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    errno = saved;
}

static const struct launcher *launcher_of_client(struct arena *arena, struct json info) {
    char *words = arena_copy(arena, json_text(arena, json_get(info, "name")));
    for (char *c = words; *c; c++)
        *c = isalnum((unsigned char)*c) ? (char)tolower((unsigned char)*c) : ' ';
    struct str rest = str_from(words);
    struct error unknown;
    return launcher_named(arena_copy(arena, str_cut(&rest, ' ')), &unknown);
}

static void initialize(struct server *server, const struct rpc_request *request) {
    if (!server->caller)
        server->caller = launcher_of_client(&server->arena, json_get(request->params, "clientInfo"));
    int version = json_index(json_get(request->params, "protocolVersion"), versions, COUNT(versions));
    server->agreed_version = version < NEWEST_AGREED_VERSION ? NEWEST_AGREED_VERSION : version;
    struct buf message = rpc_result(&request->from);
    json_put_string(&message, "protocolVersion", versions[server->agreed_version]);
    json_put_raw(&message, "capabilities", CAPABILITIES);
    rpc_put_server(&message, "serverInfo");
    rpc_send(&request->from, &message);
}

static struct json meta_of(const struct rpc_request *request, const char *key) {
    return json_get(json_get(request->params, "_meta"), key);
}

static void put_versions(struct buf *message, const char *key) {
    json_open_array(message, key);
    for (size_t i = 0; i < COUNT(versions); i++)
        json_put_string(message, NULL, versions[i]);
    json_close_array(message);
}

/* What is offered follows the settings, so a client is not to keep it. */
static struct buf uncached_result(const struct rpc_request *request) {
    struct buf message = rpc_result(&request->from);
    if (request->from.is_stateless) {
        json_put_integer(&message, "ttlMs", 0);
        json_put_string(&message, "cacheScope", "private");
    }
    return message;
}

static void discover(struct server *server, const struct rpc_request *request) {
    (void)server;
    struct buf message = uncached_result(request);
    put_versions(&message, "supportedVersions");
    json_put_raw(&message, "capabilities", CAPABILITIES);
    rpc_send(&request->from, &message);
}

static void ping(struct server *server, const struct rpc_request *request) {
    (void)server;
    struct buf message = rpc_result(&request->from);
    rpc_send(&request->from, &message);
}

/* Returns whether Farebox is on. The settings are read for each request, so `off` holds at once. */
static bool open_site(const struct server *server, const struct rpc_request *request, struct arena *arena,
                      struct mcp_site *site) {
    const struct launcher *caller =
        server->caller ? server->caller : launcher_of_client(arena, meta_of(request, MCP_META "clientInfo"));
    *site = (struct mcp_site){arena, server->paths, .caller = caller ? caller : &claude_launcher};
    struct error err;
    if (settings_load(arena, server->paths->config, &site->settings, &err) == 0)
        return settings_on_in(arena, &site->settings, ".");
    fprintf(stderr, "farebox: %s\n", err.message);
    return false;
}

static void list_tools(struct server *server, const struct rpc_request *request) {
    struct mcp_site site;
    bool is_on = open_site(server, request, &server->arena, &site);
    struct buf message = uncached_result(request);
    json_open_array(&message, "tools");
    for (size_t i = 0; is_on && i < COUNT(tools); i++) {
        if (!tools[i]->is_usable(&site))
            continue;
        json_open_object(&message, NULL);
        json_put_string(&message, "name", tools[i]->name);
        json_put_string(&message, "description", tools[i]->description);
        json_put_raw(&message, "inputSchema", str_from(tools[i]->schema));
        json_close_object(&message);
    }
    json_close_array(&message);
    rpc_send(&request->from, &message);
}

static void release(struct slot *slot) {
    if (slot->is_taken)
        pthread_join(slot->thread, NULL);
    arena_free(&slot->arena);
    memset(slot, 0, sizeof(*slot));
}

static bool is_running(const struct slot *slot) {
    return slot->is_taken && !slot->is_finished;
}

static struct slot *free_slot(struct server *server) {
    for (struct slot *slot = server->slots; slot < server->slots + MOST_CALLS; slot++) {
        if (!is_running(slot)) {
            release(slot);
            return slot;
        }
    }
    return NULL;
}

static void *work(void *context) {
    struct slot *slot = context;
    mcp_call_answer(&slot->call);
    rpc_batch_release(slot->call.from.batch);
    slot->is_finished = true;
    return NULL;
}

/* Signals are for the thread that reads. Returns an error number. */
static int start_work(struct slot *slot) {
    sigset_t all;
    sigset_t usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    int refused = pthread_create(&slot->thread, NULL, work, slot);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    slot->is_taken = !refused;
    return refused;
}

static struct json copied(struct arena *arena, struct json value) {
    return value.span.len ? (struct json){{arena_copy(arena, value.span), value.span.len}} : value;
}

static const struct mcp_tool *usable_tool(const struct mcp_site *site, struct json name) {
    for (size_t i = 0; i < COUNT(tools); i++) {
        if (json_is(name, tools[i]->name) && tools[i]->is_usable(site))
            return tools[i];
    }
    return NULL;
}

static void call_tool(struct server *server, const struct rpc_request *request) {
    struct slot *slot = free_slot(server);
    if (!slot) {
        rpc_send_error(&request->from, RPC_INTERNAL_ERROR,
                       arena_printf(&server->arena, "%d calls are running; wait for one", MOST_CALLS));
        return;
    }
    struct mcp_call *call = &slot->call;
    struct json name = json_get(request->params, "name");
    struct json token = meta_of(request, "progressToken");
    call->from = request->from;
    call->from.id = copied(&slot->arena, request->from.id);
    call->arguments = copied(&slot->arena, json_get(request->params, "arguments"));
    if (rpc_is_id(token))
        call->progress_token = copied(&slot->arena, token);
    call->tool =
        open_site(server, request, &slot->arena, &call->site) ? usable_tool(&call->site, name) : NULL;
    if (!call->tool) {
        rpc_send_error(&request->from, RPC_INVALID_PARAMS,
                       arena_printf(&server->arena, "no tool \"%.60s\" can be used here; see tools/list",
                                    json_string(&server->arena, name)));
        return;
    }
    rpc_batch_hold(request->from.batch);
    int refused = start_work(slot);
    if (refused) {
        rpc_send_error(&request->from, RPC_INTERNAL_ERROR, strerror(refused));
        rpc_batch_release(request->from.batch);
    }
}

static void cancel(struct server *server, struct json id) {
    for (struct slot *slot = server->slots; slot < server->slots + MOST_CALLS; slot++) {
        if (slot->is_taken && rpc_same_id(&server->arena, slot->call.from.id, id))
            slot->call.cancelled = true;
    }
}

/* Returns false if it has refused the request. */
static bool read_version(struct rpc_request *request) {
    struct json version = meta_of(request, MCP_META "protocolVersion");
    struct json capabilities = meta_of(request, MCP_META "clientCapabilities");
    bool discovers = json_is(request->method, "server/discover");
    if (json_is(request->method, "initialize") || !(discovers || version.span.len || capabilities.span.len))
        return true;
    int known = json_index(version, versions, COUNT(versions));
    if (json_type(version) == JSON_STRING && known < 0) {
        struct buf error = rpc_error(&request->from, RPC_UNSUPPORTED_VERSION, "unsupported protocol version");
        json_open_object(&error, "data");
        put_versions(&error, "supported");
        json_put_raw(&error, "requested", version.span);
        json_close_object(&error);
        rpc_send(&request->from, &error);
        return false;
    }
    request->from.is_stateless = discovers || known <= STATELESS_VERSION;
    if (!request->from.is_stateless || (known >= 0 && json_type(capabilities) == JSON_OBJECT))
        return true;
    rpc_send_error(&request->from, RPC_INVALID_PARAMS,
                   "_meta must have " MCP_META "protocolVersion and " MCP_META "clientCapabilities");
    return false;
}

static void dispatch(struct server *server, struct rpc_request *request) {
    static const struct {
        const char *name;
        void (*answer)(struct server *server, const struct rpc_request *request);
    } methods[] = {
        {"initialize", initialize}, {"server/discover", discover}, {"ping", ping},
        {"tools/list", list_tools}, {"tools/call", call_tool},
    };
    if (!request->from.id.span.len) {
        if (json_is(request->method, "notifications/cancelled"))
            cancel(server, json_get(request->params, "requestId"));
        return;
    }
    if (!read_version(request))
        return;
    for (size_t i = 0; i < COUNT(methods); i++) {
        if (json_is(request->method, methods[i].name)) {
            methods[i].answer(server, request);
            return;
        }
    }
    rpc_send_error(&request->from, RPC_UNKNOWN_METHOD,
                   arena_printf(&server->arena, "unknown method \"%.60s\"",
                                json_string(&server->arena, request->method)));
}

static void read_message(struct server *server, struct json message, struct rpc_batch *batch) {
    struct rpc_request request;
    if (rpc_read(message, batch, &request))
        dispatch(server, &request);
}

static void read_line(struct server *server, struct str line) {
    struct json root;
    struct error err;
    if (json_parse(line, &root, &err) < 0) {
        rpc_send_error(&(struct rpc_address){0}, RPC_NOT_JSON, err.message);
        return;
    }
    struct json_cursor item = json_walk(root);
    if (json_type(root) != JSON_ARRAY || server->agreed_version < NEWEST_VERSION_WITH_BATCHES ||
        !json_next(&item)) {
        read_message(server, root, NULL);
        return;
    }
    struct rpc_batch *batch = rpc_batch_new();
    do
        read_message(server, item.value, batch);
    while (json_next(&item));
    rpc_batch_release(batch);
}

static void shut_down(struct server *server) {
    int waited_ms = 0;
    for (struct slot *slot = server->slots; slot < server->slots + MOST_CALLS; slot++) {
        for (; is_running(slot) && !was_signalled && waited_ms < LAST_ANSWERS_MS; waited_ms += TICK_MS)
            poll(NULL, 0, TICK_MS);
        slot->call.cancelled = true;
    }
    for (struct slot *slot = server->slots; slot < server->slots + MOST_CALLS; slot++)
        release(slot);
}

void mcp_serve(const struct paths *paths, const struct launcher *caller) {
    static const int endings[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = end_input}, NULL);
    signal(SIGPIPE, SIG_IGN);
    struct server server = {paths, .caller = caller};
    struct line_reader input = {.fd = STDIN_FILENO, .name = "the input", .limit = EVENT_LIMIT};
    struct str line;
    struct error err;
    for (int got; (got = line_reader_next(&input, &line, &err)) != 0; arena_free(&server.arena)) {
        if (got < 0)
            rpc_send_error(&(struct rpc_address){0}, RPC_INVALID_REQUEST, err.message);
        else
            read_line(&server, line);
    }
    line_reader_free(&input);
    shut_down(&server);
}
