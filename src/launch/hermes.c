#include "launch/launcher.h"

#include "launch/mark.h"

/* Not `hermes -z`, which approves every command. */
static void write_line(struct launch_line *line) {
    const struct order *order = line->order;
    line_take(line, "chat");
    line_add(line, "chat");
    line_add_flag(line, "--model", order->seat.model);
    /* Older versions refuse the flag. */
    if (order->seat.effort &&
        str_contains(line_probe(line, (const char *[]){"hermes", "chat", "--help", NULL}), "--reasoning"))
        line_add_flag(line, "--reasoning", order->seat.effort);
    if (order->may_rise)
        line_add_variable(line, start_mark_write(line->arena, order->prompt, is_set(order->seat.model),
                                                 is_set(order->seat.effort)));
    if (order->delegated)
        line_add(line, "--quiet");
    line_add(line, arena_printf(line->arena, "--query=%s", order->prompt));
    line_add_users_arguments(line);
}

const struct launcher hermes_launcher = {
    .name = "hermes",
    .title = "Hermes",
    .model_flags = "-m --model --provider",
    .effort_flags = "--reasoning",
    .write = write_line,
};
