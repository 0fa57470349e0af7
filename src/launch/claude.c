#include "launch/launcher.h"

#include "base/json_write.h"
#include "launch/mark.h"

#include <string.h>

/*
 * Denied by name, so that a tool of a later version stays. Workflow must go with Skill, without which it
 * grows fourfold. --disable-slash-commands would take /route away.
 */
static const char lean_denies[] = "Skill,Workflow,ScheduleWakeup,ReportFindings,ListAgents,AskUserQuestion";

static void define_subagent(struct buf *out, const struct seat *seat) {
    json_open_object(out, NULL);
    json_open_object(out, LIGHT_SUBAGENT);
    subagent_put_texts(out);
    json_put_nonempty(out, "model", seat->model);
    json_put_nonempty(out, "effort", seat->effort);
    json_close_object(out);
    json_close_object(out);
}

static const char *server_config(struct arena *arena, const char *program) {
    struct buf json = {0};
    json_open_object(&json, NULL);
    json_open_object(&json, "mcpServers");
    json_open_object(&json, SERVER_NAME);
    json_put_string(&json, "command", program);
    json_open_array(&json, "args");
    server_put_arguments(&json, &claude_launcher);
    json_close_array(&json);
    json_close_object(&json);
    json_close_object(&json);
    json_close_object(&json);
    return buf_finish(&json, arena);
}

/* Even after "--", a prompt such as "update" would be taken for the subcommand. */
static const char *as_prompt(struct arena *arena, const char *text) {
    return text[strspn(text, "abcdefghijklmnopqrstuvwxyz-")] || *text == '-'
               ? text
               : arena_printf(arena, "%s ", text);
}

static void write_line(struct launch_line *line) {
    const struct order *order = line->order;
    if (order->lean) {
        line_add_flag(line, "--disallowedTools", lean_denies);
        line_add(line, "--strict-mcp-config");
        line_add_variable(line, LEAN_VARIABLE "=1");
    }
    if (order->server && !line_has(line, "--mcp-config --strict-mcp-config"))
        line_add_flag(line, "--mcp-config", server_config(line->arena, order->server));
    if (order->subagent && !line_has(line, "--agents")) {
        struct buf json = {0};
        define_subagent(&json, order->subagent);
        line_add_flag(line, "--agents", buf_finish(&json, line->arena));
    }
    line_add_flag(line, "--model", order->seat.model);
    line_add_flag(line, "--effort", order->seat.effort);
    const char *prompt = as_prompt(line->arena, order->prompt);
    if (order->may_rise)
        line_add_variable(line, start_mark_write(line->arena, prompt, is_set(order->seat.model),
                                                 is_set(order->seat.effort)));
    if (order->delegated)
        line_add(line, "--print");
    line_finish(line, prompt);
}

const struct launcher claude_launcher = {
    .name = "claude",
    .title = "Claude Code",
    .model_flags = "--model --agent",
    .effort_flags = "--effort",
    .effort_variable = "CLAUDE_CODE_EFFORT_LEVEL",
    .unlean_flags = "--mcp-config --tools --agent --plugin-dir --plugin-url --chrome --ide "
                    "--permission-prompt-tool -c -pc --continue -r -pr --resume --from-pr --teleport",
    .left_out = "skills, MCP servers, workflows and four lesser tools",
    .restart = "claude --continue",
    .write = write_line,
    .define_subagent = define_subagent,
};
