#include "mcp/rpc.h"

#include "base/file.h"
#include "base/json_write.h"

#include <pthread.h>
#include <unistd.h>

bool rpc_is_id(struct json value) {
    return json_type(value) == JSON_STRING || json_type(value) == JSON_NUMBER;
}

static const char *fault_in(struct json root, const struct rpc_request *request) {
    if (json_type(root) != JSON_OBJECT)
        return "a message must be one JSON object";
    if (!json_is(json_get(root, "jsonrpc"), "2.0"))
        return "\"jsonrpc\" must be \"2.0\"";
    if (json_type(request->method) != JSON_STRING)
        return "\"method\" must be a string";
    return request->id.span.len && !rpc_is_id(request->id) ? "\"id\" must be a string or a number" : NULL;
}

bool rpc_read(struct str line, struct rpc_request *request) {
    struct json root;
    struct error err;
    if (json_parse(line, &root, &err) < 0) {
        rpc_send_error((struct json){0}, RPC_NOT_JSON, err.message);
        return false;
    }
    *request = (struct rpc_request){json_get(root, "id"), json_get(root, "method"), json_get(root, "params")};
    bool is_response =
        !request->method.span.len && (json_get(root, "result").span.len || json_get(root, "error").span.len);
    const char *fault = fault_in(root, request);
    if (fault && !is_response)
        rpc_send_error(request->id, RPC_INVALID_REQUEST, fault);
    return !fault;
}

bool rpc_same_id(struct arena *arena, struct json a, struct json b) {
    return json_type(a) == JSON_STRING && json_type(b) == JSON_STRING
               ? str_equal(json_text(arena, a), json_text(arena, b))
               : str_equal(a.span, b.span);
}

static struct buf begin(void) {
    struct buf message = {0};
    json_open_object(&message, NULL);
    json_put_string(&message, "jsonrpc", "2.0");
    return message;
}

static struct buf response(struct json id, const char *kind) {
    struct buf message = begin();
    json_put_raw(&message, "id", rpc_is_id(id) ? id.span : STR("null"));
    json_open_object(&message, kind);
    return message;
}

struct buf rpc_result(struct json id) {
    return response(id, "result");
}

struct buf rpc_notification(const char *method) {
    struct buf message = begin();
    json_put_string(&message, "method", method);
    json_open_object(&message, "params");
    return message;
}

void rpc_send(struct buf *message) {
    static pthread_mutex_t output = PTHREAD_MUTEX_INITIALIZER;
    json_close_object(message);
    json_close_object(message);
    buf_add_char(message, '\n');
    pthread_mutex_lock(&output);
    /* A client that has gone has closed our input too, which ends the server. */
    file_write_fd(STDOUT_FILENO, buf_str(message));
    pthread_mutex_unlock(&output);
    buf_free(message);
}

void rpc_send_error(struct json id, enum rpc_code code, const char *message) {
    struct buf error = response(id, "error");
    json_put_integer(&error, "code", code);
    json_put_string(&error, "message", message);
    rpc_send(&error);
}
