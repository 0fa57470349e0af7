#include "cli/command.h"

#include "cli/manual.h"

#include <string.h>

enum { WIDEST_USAGE = 24 };

static const char *synopsis(struct arena *arena, const char *name, const char *arguments) {
    return arguments ? arena_printf(arena, "%s %s", name, arguments) : name;
}

/* Returns the cell that has the usage. */
static struct view *add_entry(struct view *table, const char *usage, const char *about) {
    struct view *row = view_row(table);
    struct view *cell = view_text(row, "usage", NULL, usage);
    view_text(row, "about", NULL, about);
    return cell;
}

void help_for_command(struct call *call, const struct command *command) {
    view_line(call->report, TONE_STRONG, "%s %s", call_prefix(call),
              synopsis(call->arena, command->name, command->arguments));
    view_line(call->report, TONE_PLAIN, "%s.", command->about);
    struct view *options = view_table(call->report, "options", "Options");
    for (const struct command_option *option = command->options; option && option->name; option++)
        add_entry(options, synopsis(call->arena, option->name, option->value), option->about);
    if (!command->streams)
        add_entry(options, "-j, --json", "Print JSON");
}

static int print_manual(struct call *call) {
    if (call->event)
        return fail(&call->err, "run `farebox help --man` in a terminal");
    struct buf page = {0};
    manual_write(&page);
    return call_write(call, &page);
}

static int run_help(struct call *call) {
    if (call_option(call, "--man"))
        return print_manual(call);
    if (call->word_count) {
        const struct command *command = command_named(call, call->words[0]);
        if (command)
            help_for_command(call, command);
        return command ? COMMAND_DONE : COMMAND_FAILED;
    }
    view_line(call->report, TONE_PLAIN,
              "Farebox sends each piece of a coding agent's work to the model that it needs.");
    struct view *table =
        view_table(call->report, "commands", arena_printf(call->arena, "%s COMMAND", call_prefix(call)));
    for (size_t i = 0; i < command_count; i++) {
        if (!(commands[i]->place & (call->event ? IN_HOST : IN_TERMINAL)))
            continue;
        const char *usage = synopsis(call->arena, commands[i]->name, commands[i]->arguments);
        struct view *cell = add_entry(table, usage, commands[i]->about);
        if (strlen(usage) > WIDEST_USAGE)
            cell->text = synopsis(call->arena, commands[i]->name, "...");
    }
    view_line(call->report, TONE_PLAIN, "`%s help COMMAND` has its arguments and options.",
              call_prefix(call));
    return COMMAND_DONE;
}

static const struct command_option options[] = {{"--man", NULL, "Print the manual page, in roff"}, {0}};

const struct command command_help = {
    "help",          "[COMMAND]",       "List the commands, or explain one", run_help, ANYWHERE,
    .most_words = 1, .options = options};

static int run_version(struct call *call) {
    view_text(call->report, "version", NULL, FAREBOX_VERSION)->text = "farebox " FAREBOX_VERSION;
    return COMMAND_DONE;
}

const struct command command_version = {"version", NULL, "Print the version", run_version, .place = ANYWHERE};
