#include "mcp/tool.h"

#include "base/clock.h"
#include "base/json_write.h"

enum { PROGRESS_EVERY_S = 2 };

bool mcp_call_may_go_on(void *context) {
    struct mcp_call *call = context;
    if (call->cancelled)
        return false;
    int64_t seconds = (clock_ticks_us() - call->started_us) / 1000 / SECOND_MS;
    if (call->progress_token.span.len && seconds >= call->next_progress_s) {
        call->next_progress_s = seconds + PROGRESS_EVERY_S;
        struct buf message = rpc_notification("notifications/progress");
        json_put_raw(&message, "progressToken", call->progress_token.span);
        json_put_integer(&message, "progress", seconds);
        rpc_send(NULL, &message);
    }
    return true;
}

void mcp_call_answer(struct mcp_call *call) {
    struct buf text = {0};
    call->started_us = clock_ticks_us();
    bool done = call->tool->run(call, &text);
    if (!call->cancelled) {
        struct buf message = rpc_result(&call->from);
        json_open_array(&message, "content");
        json_open_object(&message, NULL);
        json_put_string(&message, "type", "text");
        json_put_text(&message, "text", buf_str(&text));
        json_close_object(&message);
        json_close_array(&message);
        json_put_bool(&message, "isError", !done);
        rpc_send(&call->from, &message);
    }
    buf_free(&text);
}
