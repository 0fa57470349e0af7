#include "cli/command.h"

#include "base/clock.h"
#include "cli/payload.h"
#include "cli/route_line.h"
#include "host/host.h"
#include "session/session.h"
#include "session/upkeep.h"

#include <signal.h>
#include <unistd.h>

/* The prompt is held, so that no model sees it, and the report is the reason. */
static struct answer answer_command(struct core *core, struct arena *arena, const struct event *event) {
    core->ledger_wait_ms = COMMAND_IN_HOST_WAIT_MS;
    struct call call = {.core = core, .arena = arena, .event = event};
    int status = route_line_run(&call);
    return (struct answer){.hold = or_else(route_line_text(&call, status, HOST_COLUMNS), "Done.")};
}

static int run(struct call *call) {
    struct event event = {
        .host = host_named(call->words[0], &call->err), .from_hook = true, .at = clock_now_ms()};
    if (!event.host)
        return COMMAND_FAILED;
    if (!event.host->read_hook)
        return fail(&call->err, "%s has no command hooks; its adapter uses `farebox serve`",
                    event.host->title);
    memory_exhausted_status = 0;
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    call->core->ledger_wait_ms = EVENT_LEDGER_WAIT_MS;

    struct buf input = {0};
    struct buf output = {0};
    struct json payload;
    struct error err;
    int status = payload_read("the hook's input", &input, &payload, &err);
    event.received_us = clock_ticks_us();
    bool wanted = status == 0 && event.host->read_hook(call->arena, &call->core->paths, payload, &event);
    struct journal journal = journal_for(call->arena, &event);
    if (status < 0)
        journal_failure(&journal, "input", err.message);
    if (wanted) {
        struct answer answer = route_line_catch(call->arena, &event)
                                   ? answer_command(call->core, call->arena, &event)
                                   : session_handle(call->core, &event, &journal);
        event.host->write_hook(&output, payload, &event, &answer);
        file_write_fd(STDOUT_FILENO, buf_str(&output));
        upkeep_installation(call->core, call->arena, &event);
    }
    journal_write(&journal, call->core);
    buf_free(&output);
    buf_free(&input);
    return COMMAND_DONE;
}

const struct command command_hook = {
    "hook",
    "HOST",
    "Answer one command-hook payload from standard input",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .streams = true,
};
