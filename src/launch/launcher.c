#include "launch/launcher.h"

#include "base/clock.h"
#include "base/json_write.h"
#include "base/process.h"
#include "guard/shell/options.h"
#include "launch/light.h"

#include <stdlib.h>

static const struct launcher *const launchers[] = {
    &claude_launcher, &opencode_launcher, &codex_launcher, &pi_launcher, &hermes_launcher,
};

const struct launcher *launcher_named(const char *name, struct error *err) {
    const char *names[COUNT(launchers)];
    for (size_t i = 0; i < COUNT(names); i++) {
        if (same_text(name, names[i] = launchers[i]->name))
            return launchers[i];
    }
    struct buf choices = {0};
    buf_add_choices(&choices, names, COUNT(names));
    error_set(err, "use %s", choices.ptr);
    buf_free(&choices);
    return NULL;
}

const struct launcher *launcher_of_tier(const struct policy *policy, enum tier tier) {
    struct error unset;
    const struct launcher *named = launcher_named(or_else(policy->tiers[tier].host, ""), &unset);
    return named ? named : &claude_launcher;
}

const struct launcher *launcher_alone(struct arena *arena) {
    const struct launcher *found = NULL;
    for (size_t i = 0; i < COUNT(launchers); i++) {
        if (!process_find(arena, launchers[i]->name))
            continue;
        if (found)
            return NULL;
        found = launchers[i];
    }
    return found;
}

/* Of NAME=VALUE, however it is attached to -c or --config. */
static struct str setting_name(const char *const *argument) {
    struct str setting = str_from(argument[0]);
    if (str_is(setting, "-c") || str_is(setting, "--config"))
        setting = str_from(argument[1]);
    else if (str_starts_with(setting, "--config=") || str_starts_with(setting, "-c="))
        str_cut(&setting, '=');
    else
        setting = str_skip(setting, str_starts_with(setting, "-c") ? 2 : setting.len);
    return str_trim(str_cut(&setting, '='));
}

static bool user_chose(const struct launch_line *line, const char *flags_and_settings) {
    for (const char *const *argument = line->order->arguments; *argument; argument++) {
        struct str name = setting_name(argument);
        if (name.len && word_is_in(name, flags_and_settings))
            return true;
    }
    return line_has(line, flags_and_settings);
}

struct invocation launcher_invocation(struct arena *arena, const struct launcher *launcher,
                                      struct order *order) {
    static const char *const none[] = {NULL};
    if (!order->arguments)
        order->arguments = none;
    struct launch_line line = {arena, order, .arguments = order->arguments};
    if (user_chose(&line, launcher->model_flags))
        order->seat.model = NULL;
    if (user_chose(&line, launcher->effort_flags) ||
        (launcher->effort_variable && is_set(getenv(launcher->effort_variable))))
        order->seat.effort = NULL;
    order->unattended |= order->delegated;
    order->lean &= launcher->unlean_flags && !line_has(&line, launcher->unlean_flags);
    if (order->delegated)
        line_add_variable(&line, DELEGATED_VARIABLE "=1");
    line_add(&line, launcher->name);
    launcher->write(&line);
    line_add(&line, NULL);
    line_add_variable(&line, NULL);
    return (struct invocation){(const char *const *)buf_finish_items(&line.argv, arena),
                               (const char *const *)buf_finish_items(&line.variables, arena)};
}

void line_add(struct launch_line *line, const char *word) {
    BUF_PUSH(&line->argv, const char *, word);
}

void line_add_flag(struct launch_line *line, const char *flag, const char *value) {
    if (!is_set(value))
        return;
    line_add(line, flag);
    line_add(line, value);
}

void line_add_variable(struct launch_line *line, const char *variable) {
    BUF_PUSH(&line->variables, const char *, variable);
}

void line_add_users_arguments(struct launch_line *line) {
    for (; *line->arguments; line->arguments++)
        line_add(line, *line->arguments);
}

void line_finish(struct launch_line *line, const char *prompt) {
    line_add_users_arguments(line);
    line_add_flag(line, "--", prompt);
}

/* The value of a short flag may follow it directly. */
static bool is_flag_among(struct str argument, const char *flags) {
    return str_starts_with(argument, "-") &&
           (word_is_in(str_slice(argument, 0, 2), flags) || word_is_in(str_cut(&argument, '='), flags));
}

bool line_has(const struct launch_line *line, const char *flags) {
    for (const char *const *argument = line->order->arguments; *argument; argument++) {
        if (is_flag_among(str_from(*argument), flags))
            return true;
    }
    return false;
}

bool line_take(struct launch_line *line, const char *subcommand) {
    bool given = *line->arguments && same_text(*line->arguments, subcommand);
    line->arguments += given;
    return given;
}

struct str line_probe(const struct launch_line *line, const char *const *argv) {
    enum { LIMIT_MS = 10 * SECOND_MS };
    struct buf output = {0};
    struct error shown_when_it_starts;
    process_output(argv, LIMIT_MS, &output, &shown_when_it_starts);
    return buf_finish_str(&output, line->arena);
}

void subagent_put_texts(struct buf *out) {
    json_put_string(out, "description",
                    "A cheap, fast worker for mechanical jobs of many steps: renames, repeated edits, lint "
                    "fixes, searches. Not for design or debugging. Name the paths, and how to check the "
                    "result.");
    json_put_string(out, "prompt",
                    "Carry out the brief exactly, and change nothing else. Run the check that it names. If "
                    "the job needs a decision that the brief does not make, stop and say so. End with a "
                    "short report: the files changed, what the check showed, and what is left.");
}

void server_put_arguments(struct buf *out, const struct launcher *host) {
    json_put_string(out, NULL, "mcp");
    json_put_string(out, NULL, "--host");
    json_put_string(out, NULL, host->name);
}
