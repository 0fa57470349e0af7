#ifndef FAREBOX_CONSOLE_CHILDREN_H
#define FAREBOX_CONSOLE_CHILDREN_H

#include "base/str.h"

#include <event2/event.h>

/* Runs programs without holding up the event loop: a few at once, and the rest in order. */

struct children {
    struct event_base *loop;
    struct child *first;
};

struct child_order {
    const char *const *argv;
    struct str input;
    int limit_seconds; /* once it has started */
    /** Called once. With HTTP_OK `text` is the output, and with any other status it says what went wrong. */
    void (*done)(void *context, int status, struct str text);
    void *context;
};

/** What `order` points to must last until it is done, which may be before this returns. */
void children_run(struct children *children, struct child_order order);

/** Ends the one whose order has `context`, and waits for that. */
void children_cancel(struct children *children, const void *context);

/** Ends them all, and waits for that. */
void children_stop(struct children *children);

#endif
