#ifndef FAREBOX_MCP_RPC_H
#define FAREBOX_MCP_RPC_H

#include "base/json.h"

/* JSON-RPC 2.0, one message a line. Any thread may send. */

enum rpc_code {
    RPC_NOT_JSON = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_UNKNOWN_METHOD = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_INTERNAL_ERROR = -32603,
};

struct rpc_request {
    struct json id; /* absent for a notification */
    struct json method;
    struct json params;
};

/** Returns false for anything but a request or a notification, having answered it if it deserves that. */
bool rpc_read(struct str line, struct rpc_request *request);

/** Whether it is a string or a number. */
bool rpc_is_id(struct json value);
bool rpc_same_id(struct arena *arena, struct json a, struct json b);

/** Each returns a message whose result or params are open for members. rpc_send closes and frees it. */
struct buf rpc_result(struct json id);
struct buf rpc_notification(const char *method);
void rpc_send(struct buf *message);

void rpc_send_error(struct json id, enum rpc_code code, const char *message);

#endif
