#ifndef FAREBOX_BROWSER_DEVTOOLS_H
#define FAREBOX_BROWSER_DEVTOOLS_H

#include "base/json.h"

/* The DevTools protocol on a socket: JSON messages, each ended by a NUL. Nothing here blocks for long. */

struct devtools {
    int socket;
    /** May send, but not exchange. The values last until it returns. */
    void (*on_event)(void *context, struct json method, struct json params);
    void *context;
    int64_t last_id;
    struct buf outbox;
    struct buf inbox;
    struct buf reply; /* to the command that is awaited; empty until it comes */
    int64_t awaited_id;
};

/** Queues a command, and returns its id. `params` is a JSON object; a NULL `session` is the browser's. */
int64_t devtools_send(struct devtools *devtools, const char *session, const char *method, const char *params);

/** Writes and reads what it can within `wait_ms`, and hands on the events. Fails once the browser hangs up.
 */
int devtools_exchange(struct devtools *devtools, int wait_ms);

void devtools_free(struct devtools *devtools);

#endif
