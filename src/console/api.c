#include "console/api.h"

#include "console/settings.h"

#include <event2/buffer.h>

static console_edit *edit_named(struct str name) {
    static const char *const names[] = {"settings", "settings/restore", "key"};
    static console_edit *const edits[COUNT(names)] = {edit_settings, edit_restore, edit_key};
    int index = str_index(name, names, COUNT(names));
    return index < 0 ? NULL : edits[index];
}

/* No body at all is an absent value. */
static int read_body(struct evhttp_request *request, struct json *body, struct error *err) {
    struct evbuffer *input = evhttp_request_get_input_buffer(request);
    struct str text = {(const char *)evbuffer_pullup(input, -1), evbuffer_get_length(input)};
    *body = (struct json){0};
    return text.len && json_parse(text, body, err) < 0 ? fail_within(err, "the body is not JSON") : 0;
}

static void answer_call(struct editor *editor, struct reports *reports, struct arena *arena,
                        struct evhttp_request *request, struct str name) {
    bool is_post = evhttp_request_get_command(request) == EVHTTP_REQ_POST;
    const struct report *report = report_named(name, is_post);
    console_edit *edit = is_post ? edit_named(name) : NULL;
    struct json body;
    struct error err;
    int status = read_body(request, &body, &err) < 0 ? HTTP_BADREQUEST
                 : edit                              ? edit(editor, arena, body, &err)
                                                     : HTTP_OK;
    if (status != HTTP_OK)
        reply_error(request, status, err.message);
    else if (report)
        reports_answer(reports, report, request, body);
    else if (edit || str_is(name, "settings"))
        reply_json(request, HTTP_OK, console_settings(arena, &editor->core->paths));
    else if (is_post && str_is(name, "alive"))
        reply_json(request, HTTP_OK, STR("{}"));
    else
        reply_error(request, HTTP_NOTFOUND, "there is no such request");
}

void api_answer(struct editor *editor, struct reports *reports, struct arena *arena,
                struct evhttp_request *request, struct str path) {
    if (str_starts_with(path, "api/"))
        answer_call(editor, reports, arena, request, str_skip(path, STR("api/").len));
    else if (evhttp_request_get_command(request) == EVHTTP_REQ_GET)
        reply_file(request, path);
    else
        reply_error(request, HTTP_BADMETHOD, "a page can only be read");
}
