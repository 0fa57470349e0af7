#include "cli/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/lines.h"
#include "cli/route_line.h"
#include "host/protocol.h"
#include "session/session.h"
#include "session/upkeep.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_COLUMNS = 1000 };
/* Any wider, and the eye loses its row. */
enum { WIDEST_PANE = 120 };

static size_t columns_up_to(size_t most, int64_t columns) {
    return columns > 0 && (size_t)columns < most ? (size_t)columns : most;
}

/* /route is the command line, with the report sent back as text. */
static void run_command(struct core *core, struct arena *arena, const struct event *event,
                        struct buf *reply) {
    struct call call = {.core = core, .arena = arena, .event = event};
    int status = route_line_run(&call);
    const char *ask = relay_finish(arena, call.relay);
    if (ask) {
        protocol_write(reply, &(struct answer){.ask = ask});
        return;
    }
    json_put_nonempty(reply, "toast", call.toast);
    if (call.redraw_ms)
        json_put_integer(reply, "redraw_ms", call.redraw_ms);
    if (event->columns > 0) {
        if (status == COMMAND_FAILED)
            view_paragraph(call.report = view_root(arena), TONE_BAD, call.err.message);
        size_t most = call.pane.id ? WIDEST_PANE : MOST_COLUMNS;
        view_draw_lines(reply, "lines", call.report, columns_up_to(most, event->columns));
        return;
    }
    if (status != COMMAND_FAILED && call.pane.id) {
        json_open_object(reply, "pane");
        json_put_string(reply, "id", call.pane.id);
        json_put_string(reply, "title", call.pane.title);
        json_put_string(reply, "view", call.pane.view);
        json_close_object(reply);
    }
    json_put_string(reply, "text",
                    route_line_text(&call, status, columns_up_to(HOST_COLUMNS, event->text_columns)));
    json_put_bool(reply, "failed", status != COMMAND_DONE);
}

/* `line` is NULL if it could not be read, and then `err` says why. */
static int answer_line(struct core *core, const struct str *line, struct error *err) {
    struct arena arena = {0};
    struct event event = {.at = clock_now_ms(), .received_us = clock_ticks_us()};
    bool understood = line && protocol_read(&arena, *line, &event, err) == 0;
    struct journal journal = journal_for(&arena, &event);
    core_follow_ledger(core);
    core->ledger_wait_ms = event.kind == EVENT_COMMAND ? COMMAND_IN_HOST_WAIT_MS : EVENT_LEDGER_WAIT_MS;
    struct buf reply = {0};
    json_open_object(&reply, NULL);
    if (!understood) {
        json_put_string(&reply, "error", err->message);
        journal_failure(&journal, "input", err->message);
    } else if (event.kind == EVENT_COMMAND) {
        run_command(core, &arena, &event, &reply);
    } else {
        struct answer answer = session_handle(core, &event, &journal);
        protocol_write(&reply, &answer);
    }
    json_close_object(&reply);
    buf_add_char(&reply, '\n');
    int status = file_write_fd(STDOUT_FILENO, buf_str(&reply));
    journal_write(&journal, core);
    if (understood)
        upkeep_after(core, &arena, &event);
    buf_free(&reply);
    arena_free(&arena);
    return status;
}

/*
 * After an upgrade, the model and the ledger may be ones that this program cannot read. So between events
 * the new program takes over the process and its pipes; a conversation's state is on disk.
 */
static void yield_to_upgrade(struct core *core, const struct line_reader *input, uint64_t *stamp) {
    if (input->start < input->pending.len || input->discarding)
        return;
    poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
    struct arena arena = {0};
    uint64_t now = paths_program_stamp(&arena, core->paths.program);
    if (now != *stamp) {
        char *argv[] = {arena_copy(&arena, str_from(core->paths.program)), "serve", NULL};
        ledger_close(core->ledger);
        core->ledger = NULL;
        execv(argv[0], argv);
        *stamp = now; /* it was removed, so this one goes on */
    }
    arena_free(&arena);
}

static int run(struct call *call) {
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct line_reader input = {.fd = STDIN_FILENO, .name = "the input", .limit = EVENT_LIMIT};
    uint64_t stamp = paths_program_stamp(call->arena, call->core->paths.program);
    struct str line;
    struct error err;
    for (int got; (got = line_reader_next(&input, &line, &err)) != 0;) {
        if (answer_line(call->core, got > 0 ? &line : NULL, &err) < 0)
            break;
        yield_to_upgrade(call->core, &input, &stamp);
    }
    line_reader_free(&input);
    return COMMAND_DONE;
}

const struct command command_serve = {
    "serve", NULL, "Answer an adapter's events, one JSON line each way", run, IN_TERMINAL, .streams = true,
};
