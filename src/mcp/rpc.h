#ifndef FAREBOX_MCP_RPC_H
#define FAREBOX_MCP_RPC_H

#include "base/json.h"

/* JSON-RPC 2.0, one message a line. Any thread may send. */

#define MCP_META "io.modelcontextprotocol/"

enum rpc_code {
    RPC_NOT_JSON = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_UNKNOWN_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
    RPC_UNSUPPORTED_VERSION = -32022,
};

/** Gathers answers, and sends them as one array once nobody holds it. Each call takes NULL for no batch. */
struct rpc_batch;
/** It is held once. */
struct rpc_batch *rpc_batch_new(void);
void rpc_batch_hold(struct rpc_batch *batch);
void rpc_batch_release(struct rpc_batch *batch);

/** Where an answer goes. */
struct rpc_address {
    struct json id; /* absent for a notification */
    struct rpc_batch *batch;
    bool is_stateless; /* the request gave its own version, as from MCP 2026-07-28 on */
};

struct rpc_request {
    struct rpc_address from;
    struct json method;
    struct json params;
};

/** Returns false for anything but a request or a notification, having answered it if it deserves that. */
bool rpc_read(struct json root, struct rpc_batch *batch, struct rpc_request *request);

/** Whether it is a string or a number. */
bool rpc_is_id(struct json value);
bool rpc_same_id(struct arena *arena, struct json a, struct json b);

/** Each returns a message whose result, error or params are open for members. rpc_send closes and frees it.
 */
struct buf rpc_result(const struct rpc_address *to);
struct buf rpc_error(const struct rpc_address *to, enum rpc_code code, const char *message);
struct buf rpc_notification(const char *method);
/** `to` is NULL for a notification. */
void rpc_send(const struct rpc_address *to, struct buf *message);

void rpc_send_error(const struct rpc_address *to, enum rpc_code code, const char *message);

/** The server's name and version. */
void rpc_put_server(struct buf *message, const char *key);

#endif
