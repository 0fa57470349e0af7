#include "launch/launcher.h"

#include "base/json_write.h"
#include "launch/mark.h"

#include <stdlib.h>
#include <string.h>

#define CONFIG_VARIABLE "OPENCODE_CONFIG_CONTENT"

static void put_agent(struct buf *out, const char *name, const struct seat *seat, bool is_light) {
    json_open_object(out, name);
    if (is_light) {
        json_put_string(out, "mode", "subagent");
        subagent_put_texts(out);
    }
    json_put_nonempty(out, "model", seat->model);
    json_put_nonempty(out, "variant", seat->effort);
    json_close_object(out);
}

static void define_subagent(struct buf *out, const struct seat *seat) {
    json_open_object(out, NULL);
    json_open_object(out, "agent");
    put_agent(out, LIGHT_SUBAGENT, seat, true);
    json_close_object(out);
    json_close_object(out);
}

static void put_server(struct buf *out, const char *program) {
    json_open_object(out, "mcp");
    json_open_object(out, SERVER_NAME);
    json_put_string(out, "type", "local");
    json_open_array(out, "command");
    json_put_string(out, NULL, program);
    server_put_arguments(out, &opencode_launcher);
    json_close_array(out);
    json_close_object(out);
    json_close_object(out);
}

/* What has no flag is laid over the user's settings, unless they use that variable themselves. */
static void add_config(struct launch_line *line, bool with_effort) {
    const struct order *order = line->order;
    if (getenv(CONFIG_VARIABLE) || !(with_effort || order->subagent || order->server))
        return;
    struct buf json = {0};
    json_open_object(&json, NULL);
    json_open_object(&json, "agent");
    if (with_effort)
        put_agent(&json, "build", &order->seat, false);
    if (order->subagent)
        put_agent(&json, LIGHT_SUBAGENT, order->subagent, true);
    json_close_object(&json);
    if (order->server)
        put_server(&json, order->server);
    json_close_object(&json);
    line_add_variable(line, arena_printf(line->arena, CONFIG_VARIABLE "=%s", buf_finish(&json, line->arena)));
}

static void add_choices_for_1(struct launch_line *line, bool runs) {
    struct seat seat = line->order->seat;
    add_config(line, !runs && is_set(seat.model) && seat.effort);
    line_add_flag(line, "--model", seat.model);
    line_add_flag(line, "--variant", runs ? seat.effort : NULL);
}

static void add_choices_for_2(struct launch_line *line, bool runs) {
    const struct order *order = line->order;
    struct seat seat = order->seat;
    add_config(line, false);
    /* Its full interface takes no model. */
    if (!runs && is_set(seat.model))
        line_add(line, "mini");
    /* The background service sees none of our variables, and would outlive a time limit. */
    if ((order->delegated || line->variables.len) && !line_has(line, "--standalone --server"))
        line_add(line, "--standalone");
    bool has_variant = is_set(seat.model) && seat.effort && !strchr(seat.model, '#');
    line_add_flag(line, "--model",
                  has_variant ? arena_printf(line->arena, "%s#%s", seat.model, seat.effort) : seat.model);
}

static void write_line(struct launch_line *line) {
    const struct order *order = line->order;
    bool runs = line_take(line, "run") || order->unattended;
    if (runs)
        line_add(line, "run");
    if (order->may_rise && is_set(order->seat.model)) {
        const char *words = arena_copy(line->arena, str_trim(str_from(order->prompt)));
        line_add_variable(line, start_mark_write(line->arena, words, true, is_set(order->seat.effort)));
    }
    /* Version 1 prints a bare number. */
    bool is_2 =
        str_starts_with(line_probe(line, (const char *[]){"opencode", "--version", NULL}), "opencode v");
    (is_2 ? add_choices_for_2 : add_choices_for_1)(line, runs);
    if (runs && !is_2) {
        line_finish(line, order->prompt);
        return;
    }
    /* Version 2 sends what follows "--" twice, so a space keeps a prompt from looking like a flag. */
    const char *lead = order->prompt[0] == '-' ? " " : "";
    line_add(line, arena_printf(line->arena, "%s%s", runs ? lead : "--prompt=", order->prompt));
    line_add_users_arguments(line);
}

const struct launcher opencode_launcher = {
    .name = "opencode",
    .title = "OpenCode",
    .model_flags = "-m --model",
    .effort_flags = "--variant",
    .write = write_line,
    .define_subagent = define_subagent,
};
