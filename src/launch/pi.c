#include "launch/launcher.h"

#include "guard/shell/options.h"
#include "launch/mark.h"

bool pi_model_names_level(const char *model) {
    struct str rest = str_from(model);
    return str_contains(rest, ":") &&
           word_is_in(str_cut_last(&rest, ':'), "off minimal low medium high xhigh max");
}

/* --thinking would override it. */
static bool level_is_named(const struct order *order) {
    for (const char *const *argument = order->arguments; *argument; argument++) {
        if (same_text(argument[0], "--model") && argument[1] && pi_model_names_level(argument[1]))
            return true;
    }
    return pi_model_names_level(order->seat.model);
}

static void write_line(struct launch_line *line) {
    const struct order *order = line->order;
    line_add_flag(line, "--model", order->seat.model);
    const char *effort = level_is_named(order) ? NULL : order->seat.effort;
    line_add_flag(line, "--thinking", effort);
    if (order->unattended && !line_has(line, "-p --print --mode"))
        line_add(line, "--print");
    /* Even after "--", an argument that begins with @ is a file's name. */
    const char *prompt =
        *order->prompt == '@' ? arena_printf(line->arena, " %s", order->prompt) : order->prompt;
    bool chose_level = is_set(effort) || pi_model_names_level(order->seat.model);
    if (order->may_rise)
        line_add_variable(line,
                          start_mark_write(line->arena, prompt, is_set(order->seat.model), chose_level));
    line_finish(line, prompt);
}

const struct launcher pi_launcher = {
    .name = "pi",
    .title = "Pi",
    .model_flags = "--model --provider",
    .effort_flags = "--thinking",
    .write = write_line,
};
