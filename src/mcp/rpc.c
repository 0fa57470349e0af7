#include "mcp/rpc.h"

#include "base/file.h"
#include "base/json_write.h"
#include "launch/launcher.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

struct rpc_batch {
    struct buf answers;
    atomic_int holders;
};

static pthread_mutex_t output = PTHREAD_MUTEX_INITIALIZER;

/* A client that has gone has closed our input too, which ends the server. */
static void write_line(struct buf *text) {
    buf_add_char(text, '\n');
    pthread_mutex_lock(&output);
    file_write_fd(STDOUT_FILENO, buf_str(text));
    pthread_mutex_unlock(&output);
}

struct rpc_batch *rpc_batch_new(void) {
    struct rpc_batch *batch = memory_resize(NULL, 1, sizeof(*batch));
    *batch = (struct rpc_batch){.holders = 1};
    return batch;
}

void rpc_batch_hold(struct rpc_batch *batch) {
    if (batch)
        batch->holders++;
}

void rpc_batch_release(struct rpc_batch *batch) {
    if (!batch || --batch->holders > 0)
        return;
    if (batch->answers.len) {
        json_close_array(&batch->answers);
        write_line(&batch->answers);
    }
    buf_free(&batch->answers);
    free(batch);
}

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
    return request->from.id.span.len && !rpc_is_id(request->from.id) ? "\"id\" must be a string or a number"
                                                                     : NULL;
}

bool rpc_read(struct json root, struct rpc_batch *batch, struct rpc_request *request) {
    *request = (struct rpc_request){
        {json_get(root, "id"), .batch = batch}, json_get(root, "method"), json_get(root, "params")};
    bool is_response =
        !request->method.span.len && (json_get(root, "result").span.len || json_get(root, "error").span.len);
    const char *fault = fault_in(root, request);
    if (fault && !is_response)
        rpc_send_error(&request->from, RPC_INVALID_REQUEST, fault);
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

void rpc_put_server(struct buf *message, const char *key) {
    json_open_object(message, key);
    json_put_string(message, "name", SERVER_NAME);
    json_put_string(message, "version", FAREBOX_VERSION);
    json_close_object(message);
}

struct buf rpc_result(const struct rpc_address *to) {
    struct buf message = response(to->id, "result");
    if (to->is_stateless) {
        json_put_string(&message, "resultType", "complete");
        json_open_object(&message, "_meta");
        rpc_put_server(&message, MCP_META "serverInfo");
        json_close_object(&message);
    }
    return message;
}

struct buf rpc_error(const struct rpc_address *to, enum rpc_code code, const char *message) {
    struct buf error = response(to->id, "error");
    json_put_integer(&error, "code", code);
    json_put_string(&error, "message", message);
    return error;
}

struct buf rpc_notification(const char *method) {
    struct buf message = begin();
    json_put_string(&message, "method", method);
    json_open_object(&message, "params");
    return message;
}

void rpc_send(const struct rpc_address *to, struct buf *message) {
    json_close_object(message);
    json_close_object(message);
    if (to && to->batch) {
        pthread_mutex_lock(&output);
        buf_add_char(&to->batch->answers, to->batch->answers.len ? ',' : '[');
        buf_add(&to->batch->answers, buf_str(message));
        pthread_mutex_unlock(&output);
    } else {
        write_line(message);
    }
    buf_free(message);
}

void rpc_send_error(const struct rpc_address *to, enum rpc_code code, const char *message) {
    struct buf error = rpc_error(to, code, message);
    rpc_send(to, &error);
}
