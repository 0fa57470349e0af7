#include "cli/cost_pane.h"

#include "base/clock.h"
#include "cli/payload.h"
#include "ledger/inbox.h"
#include "view/gauge.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

/* The same line for an adapter, from what Farebox itself has seen. */
static int draw_for_adapter(struct call *call) {
    struct vitals v;
    if (call_vitals(call, &v) < 0)
        return COMMAND_FAILED;
    struct running_cost cost = call_running_cost(call, &v);
    struct host_gauge host = v.host;
    host.context_tokens = v.context_tokens;
    host.context_percent = v.context_tokens ? 100 * vitals_fullness(&v) : NAN;
    host.total_usd = cost.account && !cost.account->total.unpriced ? cost.account->total.usd : NAN;
    host.cache_lifetime_ms = v.lifetime_ms;
    struct event event = *call->event;
    event.model = event.own_model;
    struct gauge gauge = gauge_read(call->core, call->arena, &event, &host);
    gauge_view(call->report, &gauge, event.at);
    call->redraw_ms = v.warm_for_ms ? v.warm_for_ms % MINUTE_MS + 1 : 0;
    return COMMAND_DONE;
}

static int run(struct call *call) {
    if (call->event)
        return draw_for_adapter(call);
    if (isatty(STDIN_FILENO))
        return fail(&call->err,
                    "Claude Code runs this, with its JSON on standard input; `farebox init` sets that up");
    struct event event = {.host = &claude_host, .from_hook = true, .at = clock_now_ms()};
    struct buf input = {0};
    struct json payload;
    struct error err;
    if (payload_read("the status line's input", &input, &payload, &err) < 0) {
        inbox_add(call->core->paths.inbox, &(struct origin){event.at, .host = event.host->name},
                  &(struct failure_entry){"input", err.message});
    } else {
        struct host_gauge host = event.host->read_gauge(call->arena, payload, &event);
        struct gauge gauge = gauge_read(call->core, call->arena, &event, &host);
        if (!gauge.in_band || call->json)
            gauge_view(call->report, &gauge, event.at);
        /* The host draws the colours, though it reads them from a pipe. */
        struct buf line = {0};
        call_draw(call, &line, (struct canvas){.colour = !is_set(getenv("NO_COLOR"))});
        file_write_fd(STDOUT_FILENO, buf_str(&line));
        buf_free(&line);
    }
    buf_free(&input);
    return COMMAND_DONE;
}

const struct command command_statusline = {
    "statusline",
    NULL,
    "Draw the status line; in a terminal, from Claude Code's JSON on standard input",
    run,
    .place = ANYWHERE,
};
