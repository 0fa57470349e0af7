#include "cli/manual.h"

#include "cli/command.h"

static const char opening[] =
    ".TH FAREBOX 1 \"\" \"Farebox " FAREBOX_VERSION "\" \"User Commands\"\n"
    ".nh\n.ad l\n"
    ".SH NAME\nfarebox \\- send each piece of a coding agent's work to the model that it needs\n"
    ".SH SYNOPSIS\n.B farebox\n.I COMMAND\n.RI [ OPTIONS ]\n.RI [ ARGUMENTS ]\n"
    ".SH DESCRIPTION\n"
    "Farebox cuts what Claude Code, Pi, OpenCode, Hermes and Codex cost, and shows the bill.\n"
    "Start with\n.BR \"farebox init\" ,\nwhich shows what it will install, and asks.\n"
    "In a conversation, most commands are also there as\n.B /route\n.IR COMMAND .\n"
    ".PP\nEvery command takes\n.BR \\-h \" or \" \\-\\-help ,\n"
    "and every report\n.BR \\-j \" or \" \\-\\-json .\n"
    ".SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n0 if all went well; 1 after an error, or a report that found problems.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.BR XDG_CONFIG_HOME \", \" XDG_DATA_HOME\nStand for ~/.config and ~/.local/share below.\n"
    ".TP\n.B FAREBOX_MODEL\nThe built-in judge's file, if not the farebox.model beside the program.\n"
    ".TP\n.B NO_COLOR\nTurns colour off.\n"
    ".SH FILES\n"
    ".TP\n.I ~/.config/farebox/config.json\nThe settings, which\n.B farebox config \\-\\-keys\nexplains.\n"
    ".TP\n.I ~/.local/share/farebox/ledger.db\nDecisions and costs, in SQLite.\n"
    ".TP\n.I ~/.local/share/farebox/program/\nThe copy of the program that the coding agents run.\n";

/* Options and quotes must stay ASCII, so that they can be pasted into a shell. */
static void add_escaped(struct buf *out, const char *text) {
    static const char *const escapes[] = {['-'] = "\\-", ['\\'] = "\\e", ['\''] = "\\(aq", ['`'] = "\\(ga"};
    for (; *text; text++) {
        unsigned char c = (unsigned char)*text;
        if (c < COUNT(escapes) && escapes[c])
            buf_add_text(out, escapes[c]);
        else
            buf_add_char(out, *text);
    }
}

static void add_entry(struct buf *out, const char *name, const char *arguments, const char *about) {
    buf_add_text(out, ".TP\n\\fB");
    add_escaped(out, name);
    buf_add_text(out, "\\fR ");
    add_escaped(out, or_else(arguments, ""));
    buf_add_text(out, "\n\\&");
    add_escaped(out, about);
    buf_add_text(out, ".\n");
}

void manual_write(struct buf *out) {
    buf_add_text(out, opening);
    for (size_t i = 0; i < command_count; i++) {
        const struct command *command = commands[i];
        if (!(command->place & IN_TERMINAL))
            continue;
        add_entry(out, command->name, command->arguments, command->about);
        if (!command->options)
            continue;
        buf_add_text(out, ".RS\n");
        for (const struct command_option *option = command->options; option->name; option++)
            add_entry(out, option->name, option->value, option->about);
        buf_add_text(out, ".RE\n");
    }
    buf_add_text(out, closing);
}
