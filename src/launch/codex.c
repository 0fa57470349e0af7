#include "launch/launcher.h"

#include "base/json_write.h"
#include "launch/light.h"
#include "launch/mark.h"

#define EFFORT_KEY "model_reasoning_effort"
#define SERVER_KEY "mcp_servers." SERVER_NAME

/* JSON's strings and arrays are TOML's too. */
static void add_server(struct launch_line *line, const char *program) {
    struct buf arguments = {0};
    json_open_array(&arguments, NULL);
    server_put_arguments(&arguments, &codex_launcher);
    json_close_array(&arguments);
    struct buf setting = {0};
    buf_add_text(&setting, SERVER_KEY "={command=");
    json_add_quoted(&setting, str_from(program));
    buf_printf(&setting, ",args=%s,tool_timeout_sec=%d}", buf_finish(&arguments, line->arena),
               LONGEST_DELEGATION_S);
    line_add_flag(line, "-c", buf_finish(&setting, line->arena));
}

static void write_line(struct launch_line *line) {
    const struct order *order = line->order;
    if (line_take(line, "exec") || line_take(line, "e") || order->unattended)
        line_add(line, "exec");
    /* Codex wants a repository so that its changes can be undone, and here it can make none. */
    if (order->is_trial) {
        line_add_flag(line, "--sandbox", "read-only");
        line_add(line, "--skip-git-repo-check");
    }
    line_add_flag(line, "--model", order->seat.model);
    if (order->seat.effort)
        line_add_flag(line, "-c", arena_printf(line->arena, EFFORT_KEY "=%s", order->seat.effort));
    if (order->server)
        add_server(line, order->server);
    if (order->may_rise)
        line_add_variable(
            line, start_mark_write(line->arena, order->prompt, order->seat.model, order->seat.effort));
    line_finish(line, order->prompt);
}

const struct launcher codex_launcher = {
    .name = "codex",
    .title = "Codex",
    .model_flags = "-m --model model -p --profile --oss model_provider",
    .effort_flags = EFFORT_KEY " -p --profile",
    .write = write_line,
};
