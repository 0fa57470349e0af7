#include "browser/devtools.h"

#include "base/file.h"
#include "base/json_write.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum { READ_SIZE = 256 * 1024 };

int64_t devtools_send(struct devtools *devtools, const char *session, const char *method,
                      const char *params) {
    struct buf message = {0};
    json_open_object(&message, NULL);
    json_put_integer(&message, "id", ++devtools->last_id);
    json_put_nonempty(&message, "sessionId", session);
    json_put_string(&message, "method", method);
    json_put_raw(&message, "params", str_from(params));
    json_close_object(&message);
    buf_add(&devtools->outbox, (struct str){message.ptr, message.len + 1});
    buf_free(&message);
    return devtools->last_id;
}

static void drop_start(struct buf *buf, size_t count) {
    memmove(buf->ptr, buf->ptr + count, buf->len - count);
    buf_truncate(buf, buf->len - count);
}

static void deliver(struct devtools *devtools, struct str text) {
    enum { ID, METHOD, PARAMS, SLOTS };
    static const struct json_want wants[] = {
        WANT("id", ID), WANT("method", METHOD), WANT("params", PARAMS), {0}};
    struct json found[SLOTS] = {0};
    struct json message;
    struct error ignored;
    if (json_parse_picking(text, wants, found, &message, &ignored) < 0)
        return;
    if (found[METHOD].span.len)
        devtools->on_event(devtools->context, found[METHOD], found[PARAMS]);
    else if (json_integer(found[ID], -1) == devtools->awaited_id)
        buf_add(&devtools->reply, message.span);
}

static int receive(struct devtools *devtools) {
    struct buf *inbox = &devtools->inbox;
    size_t searched = inbox->len;
    ssize_t got = recv(devtools->socket, buf_reserve(inbox, READ_SIZE), READ_SIZE, MSG_DONTWAIT);
    if (got <= 0)
        return got < 0 && (errno == EAGAIN || errno == EINTR) ? 0 : -1;
    buf_advance(inbox, (size_t)got);
    size_t start = 0;
    for (const char *end; (end = memchr(inbox->ptr + searched, '\0', inbox->len - searched));) {
        searched = (size_t)(end - inbox->ptr) + 1;
        deliver(devtools, str_slice(buf_str(inbox), start, searched - 1));
        start = searched;
    }
    if (start)
        drop_start(inbox, start);
    return inbox->len > HISTORY_LINE_LIMIT ? -1 : 0;
}

/* A failure shows when reading. */
static void flush(struct devtools *devtools) {
    struct buf *outbox = &devtools->outbox;
    ssize_t sent =
        outbox->len ? send(devtools->socket, outbox->ptr, outbox->len, MSG_DONTWAIT | MSG_NOSIGNAL) : 0;
    if (sent > 0)
        drop_start(outbox, (size_t)sent);
}

int devtools_exchange(struct devtools *devtools, int wait_ms) {
    flush(devtools);
    struct pollfd waiting = {devtools->socket, .events = devtools->outbox.len ? POLLIN | POLLOUT : POLLIN};
    int status = poll(&waiting, 1, wait_ms) > 0 ? receive(devtools) : 0;
    flush(devtools);
    return status;
}

void devtools_free(struct devtools *devtools) {
    buf_free(&devtools->outbox);
    buf_free(&devtools->inbox);
    buf_free(&devtools->reply);
}
