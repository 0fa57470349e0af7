#include "launch/launcher.h"

#include "base/json_write.h"
#include "launch/light.h"
#include "launch/mark.h"

#include <stdlib.h>

#define EFFORT_KEY "model_reasoning_effort"
#define SERVER_KEY "mcp_servers." SERVER_NAME

/* Codex gives a server few variables but those that it is told to. These say where settings are. */
static void put_passed_variables(struct buf *out) {
    static const char *const names[] = {"XDG_CONFIG_HOME",   "XDG_DATA_HOME",       "FAREBOX_MODEL",
                                        "CLAUDE_CONFIG_DIR", "OPENCODE_CONFIG_DIR", "PI_CODING_AGENT_DIR",
                                        "HERMES_HOME"};
    json_open_array(out, NULL);
    for (size_t i = 0; i < COUNT(names); i++) {
        if (is_set(getenv(names[i])))
            json_put_string(out, NULL, names[i]);
    }
    json_close_array(out);
}

/* JSON's strings and arrays are TOML's too. */
static void add_server(struct launch_line *line, const char *program) {
    struct buf arguments = {0};
    json_open_array(&arguments, NULL);
    server_put_arguments(&arguments, &codex_launcher);
    json_close_array(&arguments);
    struct buf variables = {0};
    put_passed_variables(&variables);
    struct buf setting = {0};
    buf_add_text(&setting, SERVER_KEY "={command=");
    json_add_quoted(&setting, str_from(program));
    buf_printf(&setting, ",args=%s,env_vars=%s,tool_timeout_sec=%d}", buf_finish(&arguments, line->arena),
               buf_finish(&variables, line->arena), LONGEST_DELEGATION_S);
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
