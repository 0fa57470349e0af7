#include "cli/command.h"

#include "base/clock.h"
#include "base/file.h"
#include "cli/conversation.h"
#include "host/host.h"
#include "ledger/inbox.h"
#include "session/late.h"
#include "settings/schema.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

// clang-format off
const struct command *const commands[] = {
    &command_init,
    &command_uninstall,
    &command_doctor,
    &command_status,
    &command_why,
    &command_cost,
    &command_console,
    &command_last,
    &command_replay,
    &command_stats,
    &command_export,
    &command_context,
    &command_unused,
    &command_on,
    &command_off,
    &command_resume,
    &command_routes,
    &command_draft,
    &command_preset,
    &command_set,
    &command_band,
    &command_guard,
    &command_ttl,
    &command_next,
    &command_away,
    &command_learn,
    &command_config,
    &command_reset,
    &command_selftest,
    &command_pick,
    &command_start,
    &command_agents,
    &command_compact,
    &command_handoff,
    &command_handoffs,
    &command_rules,
    &command_browse,
    &command_decide,
    &command_statusline,
    &command_hook,
    &command_serve,
    &command_mcp,
    &command_completions,
    &command_help,
    &command_version,
};
// clang-format on
const size_t command_count = COUNT(commands);

const char *call_prefix(const struct call *call) {
    return call->event ? or_else(call->event->host->route_prefix, "/route") : "farebox";
}

const char *call_folder(const struct call *call) {
    return or_else(call->event ? call->event->folder : NULL, ".");
}

static int find_option(const struct command *command, struct str name) {
    for (int i = 0; command->options && command->options[i].name; i++) {
        struct str long_name = str_from(command->options[i].name);
        struct str first_name = str_cut(&long_name, ',');
        if (str_equal(name, first_name) || str_equal(name, str_trim(long_name)))
            return i;
    }
    return -1;
}

const char *call_option(const struct call *call, const char *name) {
    int index = find_option(call->command, str_from(name));
    return index < 0 ? NULL : call->option_values[index];
}

static int fail_usage(struct call *call, const char *problem) {
    return fail(&call->err, "%s; see `%s %s --help`", problem, call_prefix(call), call->command->name);
}

/* Returns how many arguments the option took. */
static int read_option(struct call *call, const char *argument, const char *following) {
    struct str value = str_from(argument);
    struct str name = str_cut(&value, '=');
    int index = find_option(call->command, name);
    if (index < 0)
        return fail_usage(call, arena_printf(call->arena, "unknown option %.60s", argument));
    bool takes_value = call->command->options[index].value;
    bool has_value = strchr(argument, '=');
    if (takes_value ? !has_value && !following : has_value)
        return fail_usage(call, arena_printf(call->arena, "%.*s %s value", STR_ARG(name),
                                             takes_value ? "needs a" : "takes no"));
    call->option_values[index] = takes_value && !has_value ? following : arena_copy(call->arena, value);
    return takes_value && !has_value ? 2 : 1;
}

/* A prompt may begin with a dash, but then it has a space in it. */
static bool is_option(const struct command *command, const char *argument) {
    struct str name = {argument, strcspn(argument, "=")};
    bool has_space = strpbrk(argument, " \n");
    return argument[0] == '-' && argument[1] && (!has_space || find_option(command, name) >= 0);
}

static int pass_on(struct call *call, size_t argc, const char *const *argv) {
    const char **passed = ARENA_NEW(call->arena, const char *, argc + 1);
    for (size_t i = 0; i < argc; i++) {
        if (same_text(passed[i] = argv[i], "--"))
            return fail_usage(call, "the host's arguments cannot have a -- of their own");
    }
    call->passed = passed;
    return 0;
}

static int read_arguments(struct call *call, size_t argc, const char *const *argv, bool *wants_help) {
    size_t option_count = 0;
    while (call->command->options && call->command->options[option_count].name)
        option_count++;
    call->words = ARENA_NEW(call->arena, const char *, argc + 1);
    call->option_values = ARENA_NEW(call->arena, const char *, option_count);
    bool options_ended = false;
    for (size_t i = 0; i < argc;) {
        int taken = 1;
        if (same_text(argv[i], "--") && call->command->passes_on && call->word_count && !call->event)
            return pass_on(call, argc - i - 1, argv + i + 1);
        if (options_ended || !is_option(call->command, argv[i]))
            call->words[call->word_count++] = argv[i];
        else if (same_text(argv[i], "--"))
            options_ended = true;
        else if (same_text(argv[i], "--json") || same_text(argv[i], "-j"))
            call->json = true;
        else if (same_text(argv[i], "--help") || same_text(argv[i], "-h"))
            *wants_help = true;
        else
            taken = read_option(call, argv[i], i + 1 < argc ? argv[i + 1] : NULL);
        if (taken < 0)
            return -1;
        i += (size_t)taken;
    }
    return 0;
}

const struct command *command_named(struct call *call, const char *name) {
    if (same_text(name, "--help") || same_text(name, "-h") || same_text(name, "--version"))
        name = same_text(name, "--version") ? "version" : "help";
    for (size_t i = 0; i < command_count; i++) {
        if (same_text(name, commands[i]->name))
            return commands[i];
    }
    error_set(&call->err, "unknown command \"%.60s\"; `%s help` lists them", name, call_prefix(call));
    return NULL;
}

int call_run(struct call *call, size_t argc, const char *const *argv) {
    call->report = view_root(call->arena);
    const struct command *command = call->command = command_named(call, argv[0]);
    bool wants_help = false;
    if (!command || read_arguments(call, argc - 1, argv + 1, &wants_help) < 0)
        return COMMAND_FAILED;
    if (wants_help) {
        help_for_command(call, command);
        return COMMAND_DONE;
    }
    if (!(command->place & (call->event ? IN_HOST : IN_TERMINAL)))
        return fail(&call->err,
                    call->event ? "run `farebox %s` in a terminal" : "type `/route %s` in the conversation",
                    command->name);
    if (call->word_count < command->least_words)
        return fail_usage(call, arena_printf(call->arena, "%s needs %s", command->name, command->arguments));
    if (call->word_count > command->most_words)
        return fail_usage(
            call, arena_printf(call->arena, "unexpected \"%.60s\"", call->words[command->most_words]));
    return command->run(call);
}

void call_draw(struct call *call, struct buf *out, struct canvas canvas) {
    if (call->most_columns && (!canvas.columns || canvas.columns > call->most_columns))
        canvas.columns = call->most_columns;
    if (call->json && call->report->first)
        view_draw_json(out, call->report);
    else if (call->csv)
        view_draw_csv(out, call->report);
    else
        view_draw_text(out, call->report, canvas);
    call->report = view_root(call->arena);
}

static struct canvas terminal_canvas(const struct call *call) {
    bool shows_colour =
        isatty(STDOUT_FILENO) && !is_set(getenv("NO_COLOR")) && !same_text(getenv("TERM"), "dumb");
    struct winsize window = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    long columns = strtol(or_else(getenv("COLUMNS"), ""), NULL, 10);
    return (struct canvas){.colour =
                               call->colour == COLOUR_AUTO ? shows_colour : call->colour == COLOUR_ALWAYS,
                           .columns = columns > 0 ? (size_t)columns : window.ws_col};
}

int call_write(struct call *call, struct buf *out) {
    int status =
        file_write_fd(STDOUT_FILENO, buf_str(out)) == 0 ? 0 : fail_errno(&call->err, "write", "the output");
    buf_free(out);
    return status;
}

int call_print(struct call *call) {
    struct buf out = {0};
    call_draw(call, &out, terminal_canvas(call));
    return call_write(call, &out);
}

int call_settings(struct call *call, struct settings *settings) {
    return settings_load(call->arena, call->core->paths.config, settings, &call->err);
}

int call_check_preset(struct call *call, const struct settings *settings, const char *preset) {
    struct json_path path;
    struct str json;
    const struct setting *setting = schema_find(call->arena, "preset", &path, &call->err);
    return schema_parse_value(call->arena, &settings->file, setting, preset, &json, &call->err);
}

int call_may_change(struct call *call) {
    return !call->event || call->event->by_user
               ? 0
               : fail(&call->err, "only a /route that you type can change anything");
}

struct settings_edit call_edit(struct call *call) {
    if (call_may_change(call) < 0)
        return (struct settings_edit){.lock = -1, .failed = true};
    return settings_begin(call->arena, call->core->paths.config, &call->err);
}

bool call_is_on(struct call *call, const struct settings *settings) {
    return settings_on_in(call->arena, settings, call_folder(call));
}

struct judge_settings call_judge(struct call *call, const struct settings *settings) {
    struct judge_settings judge = settings->judge;
    if (!call_is_on(call, settings))
        judge.service = NULL;
    return judge;
}

struct panel call_panel(struct call *call, struct arena *arena, const struct judge_settings *settings) {
    struct journal *journal = ARENA_NEW(arena, struct journal, 1);
    *journal = journal_for(arena, call->event ? call->event : &(struct event){.at = clock_now_ms()});
    return (struct panel){call->core, journal, *settings, .relay = call_relay(call)};
}

struct ledger *call_ledger(struct call *call) {
    late_await(call->core);
    struct ledger *ledger = core_ledger(call->core, &call->err);
    return ledger && inbox_collect(call->core->paths.inbox, ledger, &call->err) == 0 ? ledger : NULL;
}

const char *call_ask(struct call *call, const char *question, bool hidden) {
    if (call->json) {
        error_set(&call->err, "with --json nothing can be asked; add --yes");
        return NULL;
    }
    if (call_print(call) < 0)
        return NULL;
    struct termios usual;
    bool at_terminal = tcgetattr(STDIN_FILENO, &usual) == 0;
    if (at_terminal && hidden) {
        struct termios quiet = usual;
        quiet.c_lflag &= ~(tcflag_t)ECHO;
        tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    }
    printf("\n%s ", question);
    fflush(stdout);
    char line[4096];
    bool answered = fgets(line, sizeof(line), stdin);
    if (at_terminal && hidden)
        tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    if (!answered || !at_terminal || hidden)
        putchar('\n');
    fflush(stdout);
    if (!answered)
        error_set(&call->err, "no answer, so nothing was changed; add --yes to go ahead unasked");
    return answered ? arena_copy(call->arena, str_trim(str_from(line))) : NULL;
}

int call_confirm(struct call *call, const char *question, bool usual_answer) {
    const char *answer =
        call_ask(call, arena_printf(call->arena, "%s [%s]", question, usual_answer ? "Y/n" : "y/N"), false);
    if (!answer)
        return -1;
    return *answer ? strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0 : usual_answer;
}
