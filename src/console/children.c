#include "console/children.h"

#include "base/file.h"
#include "base/process.h"
#include "console/reply.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_RUNNING = 4, MOST_CHILDREN = 32, MOST_OUTPUT = 64 * MIB, READ_SIZE = 64 * 1024 };

struct child {
    struct children *all;
    struct child *next;
    struct child_order order;
    pid_t pid; /* 0 while it waits its turn, and once it is reaped */
    FILE *complaints;
    int pipe;
    struct event *readable;
    struct event *overdue;
    struct buf output;
};

static void start_waiting(struct children *children);

static void finish(struct child *child, int status, struct str text) {
    struct child **link = &child->all->first;
    while (*link != child)
        link = &(*link)->next;
    *link = child->next;
    if (child->pid) {
        kill(child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    child->order.done(child->order.context, status, text);
    if (child->readable) {
        event_free(child->readable);
        event_free(child->overdue);
        close(child->pipe);
    }
    if (child->complaints)
        (void)fclose(child->complaints);
    buf_free(&child->output);
    free(child);
}

/* Warnings may come before it, so the reason is the last line. */
static struct str last_complaint(struct child *child) {
    struct error unsaid;
    buf_truncate(&child->output, 0);
    if (lseek(fileno(child->complaints), 0, SEEK_SET) == 0)
        file_read_fd(fileno(child->complaints), "the errors", MIB, &child->output, &unsaid);
    struct str lines = str_trim(buf_str(&child->output));
    struct str last = str_contains(lines, "\n") ? str_cut_last(&lines, '\n') : lines;
    return str_starts_with(last, "farebox: ") ? str_skip(last, STR("farebox: ").len) : last;
}

static void reap(struct child *child) {
    int status = 0;
    waitpid(child->pid, &status, 0);
    child->pid = 0;
    if (status == 0)
        finish(child, HTTP_OK, buf_str(&child->output));
    else if (WIFEXITED(status))
        finish(child, HTTP_BADREQUEST, last_complaint(child));
    else
        finish(child, HTTP_INTERNAL, STR("the report was ended by a signal"));
}

static void on_event(evutil_socket_t pipe, short what, void *context) {
    struct child *child = context;
    struct children *all = child->all;
    if (what & EV_TIMEOUT) {
        finish(child, HTTP_TOO_SLOW, STR("the report took too long"));
    } else if (child->output.len > MOST_OUTPUT) {
        finish(child, HTTP_INTERNAL, STR("the report is too large; ask for less"));
    } else {
        ssize_t got = read(pipe, buf_reserve(&child->output, READ_SIZE), READ_SIZE);
        if (got > 0)
            buf_advance(&child->output, (size_t)got);
        else if (got == 0 || errno != EINTR)
            reap(child);
    }
    start_waiting(all);
}

static int start(struct child *child, struct error *err) {
    child->pipe = process_start(child->order.argv, child->order.input, &child->complaints, &child->pid, err);
    if (child->pipe < 0)
        return -1;
    child->readable = event_new(child->all->loop, child->pipe, EV_READ | EV_PERSIST, on_event, child);
    child->overdue = evtimer_new(child->all->loop, on_event, child);
    event_add(child->readable, NULL);
    event_add(child->overdue, &(struct timeval){.tv_sec = child->order.limit_seconds});
    return 0;
}

static void start_waiting(struct children *children) {
    size_t running = 0;
    for (struct child *child = children->first, *next = NULL; child && running < MOST_RUNNING; child = next) {
        next = child->next;
        struct error err;
        if (child->pid || start(child, &err) == 0)
            running++;
        else
            finish(child, HTTP_INTERNAL, str_from(err.message));
    }
}

void children_run(struct children *children, struct child_order order) {
    size_t count = 0;
    struct child **end = &children->first;
    for (; *end; end = &(*end)->next)
        count++;
    if (count >= MOST_CHILDREN) {
        order.done(order.context, HTTP_SERVUNAVAIL,
                   STR("too many reports are waiting; try again in a moment"));
        return;
    }
    *end = memory_resize(NULL, 1, sizeof(**end));
    **end = (struct child){.all = children, .order = order};
    start_waiting(children);
}

void children_cancel(struct children *children, const void *context) {
    struct child *child = children->first;
    while (child && child->order.context != context)
        child = child->next;
    if (child)
        finish(child, HTTP_SERVUNAVAIL, STR("the report was cancelled"));
    start_waiting(children);
}

void children_stop(struct children *children) {
    for (struct child *child = children->first, *next = NULL; child; child = next) {
        next = child->next;
        finish(child, HTTP_SERVUNAVAIL, STR("the console is closing"));
    }
}
