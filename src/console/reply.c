#include "console/reply.h"

#include "base/embedded.h"
#include "base/json_write.h"

#include <event2/buffer.h>

#define FILES_FOLDER "console/"

static const char *const usual_headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
     "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
    {"X-Frame-Options", "DENY"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
};

static const char *const types_by_ending[][2] = {
    {".html", "text/html; charset=utf-8"},
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".json", "application/json"},
    {".svg", "image/svg+xml"},
    {".png", "image/png"},
};

static void reply_bytes(struct evhttp_request *request, int status, const char *type, struct str body) {
    struct evkeyvalq *headers = evhttp_request_get_output_headers(request);
    for (size_t i = 0; i < COUNT(usual_headers); i++)
        evhttp_add_header(headers, usual_headers[i][0], usual_headers[i][1]);
    evhttp_add_header(headers, "Content-Type", type);
    if (body.len)
        evbuffer_add(evhttp_request_get_output_buffer(request), body.ptr, body.len);
    evhttp_send_reply(request, status, NULL, NULL);
}

void reply_json(struct evhttp_request *request, int status, struct str json) {
    reply_bytes(request, status, "application/json", json);
}

void reply_error(struct evhttp_request *request, int status, const char *message) {
    struct buf json = {0};
    json_open_object(&json, NULL);
    json_put_string(&json, "error", message);
    json_close_object(&json);
    reply_json(request, status, buf_str(&json));
    buf_free(&json);
}

void reply_redirect(struct evhttp_request *request, const char *location) {
    evhttp_add_header(evhttp_request_get_output_headers(request), "Location", location);
    reply_bytes(request, HTTP_SEE_OTHER, "text/plain", STR(""));
}

void reply_file(struct evhttp_request *request, struct str name) {
    name = name.len ? name : STR("index.html");
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        struct str path = str_from(file->path);
        if (!str_starts_with(path, FILES_FOLDER) || !str_equal(str_skip(path, STR(FILES_FOLDER).len), name))
            continue;
        for (size_t i = 0; i < COUNT(types_by_ending); i++) {
            if (str_ends_with(name, types_by_ending[i][0])) {
                reply_bytes(request, HTTP_OK, types_by_ending[i][1], file->bytes);
                return;
            }
        }
    }
    reply_error(request, HTTP_NOTFOUND, "there is no such page");
}
