/*
 * Each shell's script has three tables, keyed by the command and the word before the cursor: the commands,
 * each one's options, and what may follow a word. The last is read off the usage that --help shows.
 */
#include "cli/command.h"

#include "cli/cost_options.h"
#include "host/host.h"

#include <ctype.h>

struct shell {
    const char *name;
    const char *opening;     /* begins the table of names: the commands, and each one's options */
    const char *middle;      /* ends it, and begins the table of what may follow */
    const char *closing;     /* ends that, and completes from both */
    const char *case_start;  /* before a quoted pattern */
    const char *case_body;   /* after it, and before quoted words */
    const char *case_end;    /* after those */
    const char *about_after; /* between a name and its description; NULL if it shows none */
};

#define FILES "FILE"

static const struct shell shells[] = {
    {"bash",
     "_farebox() {\n"
     "    local current=$2 previous=$3 command=${COMP_WORDS[1]} offers=()\n"
     "    ((COMP_CWORD > 1)) || command=\n"
     "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
     "    if [[ -z $command || $current == -* ]]; then case $command in\n",
     "    esac; else case \"$command $previous\" in\n",
     "    esac; fi\n"
     "    if [[ ${offers[*]} == " FILES " ]]; then\n"
     "        compopt -o default\n"
     "    else\n"
     "        COMPREPLY=($(compgen -W \"${offers[*]}\" -- \"$current\"))\n"
     "    fi\n"
     "}\n"
     "complete -F _farebox farebox\n",
     "        ", ") offers=(", ") ;;\n", NULL},
    {"zsh",
     "#compdef farebox\n"
     "_farebox() {\n"
     "    local previous=$words[CURRENT-1] command=$words[2] offers=()\n"
     "    ((CURRENT > 2)) || command=\n"
     "    if [[ -z $command || $PREFIX == -* ]]; then case $command in\n",
     "    esac; else case \"$command $previous\" in\n",
     "    esac; fi\n"
     "    if [[ $offers == " FILES " ]]; then _files; else _describe farebox offers; fi\n"
     "}\n"
     "if [[ $funcstack[1] == _farebox ]]; then _farebox \"$@\"; else compdef _farebox farebox; fi\n",
     "        ", ") offers=(", ") ;;\n", ":"},
    {"fish",
     "function __farebox_offers\n"
     "    set -l words (commandline -opc)\n"
     "    set -l current (commandline -ct)\n"
     "    set -l offers\n"
     "    if not set -q words[2]; or string match -q -- '-*' $current; switch \"$words[2]\"\n",
     "    end; else; switch \"$words[2] $words[-1]\"\n",
     "    end; end\n"
     "    if test \"$offers\" = " FILES "\n"
     "        __fish_complete_path $current\n"
     "    else\n"
     "        string join \\n -- $offers\n"
     "    end\n"
     "end\n"
     "complete -c farebox -f -a '(__farebox_offers)'\n",
     "        case ", "; set offers ", "\n", "\t"},
};

struct script {
    const struct shell *shell;
    struct arena *arena;
    struct buf text;
};

/* For fish, the caller's star is a wildcard only inside the quotes; for the others, only outside. */
static void begin_case(struct script *script, const char *pattern, bool any_ending) {
    bool quotes_star = same_text(script->shell->name, "fish");
    const char *ending = quotes_star ? "*'" : "'*";
    buf_printf(&script->text, "%s'%s%s%s", script->shell->case_start, pattern, any_ending ? ending : "'",
               script->shell->case_body);
}

static void end_case(struct script *script) {
    buf_add_text(&script->text, script->shell->case_end);
}

static void offer(struct script *script, struct str word, const char *about) {
    const char *between = about ? script->shell->about_after : NULL;
    buf_add_char(&script->text, ' ');
    buf_add_shell_quoted(&script->text, arena_printf(script->arena, "%.*s%s%s", STR_ARG(word),
                                                     or_else(between, ""), between ? about : ""));
}

static void offer_commands(struct script *script) {
    for (size_t i = 0; i < command_count; i++) {
        if (commands[i]->place & IN_TERMINAL)
            offer(script, str_from(commands[i]->name), commands[i]->about);
    }
}

static struct str without_brackets(struct str usage) {
    while (str_starts_with(usage, "["))
        usage = str_skip(usage, 1);
    while (str_ends_with(usage, "]"))
        usage.len--;
    return usage;
}

static bool is_literal(struct str word) {
    return word.len && (islower((unsigned char)word.ptr[0]) || isdigit((unsigned char)word.ptr[0]));
}

/* `usage` is one word of a usage, such as "[on|off]" or "HOST". */
static void offer_choices(struct script *script, struct str usage) {
    for (struct str rest = without_brackets(usage); rest.len;) {
        struct str word = str_cut(&rest, '|');
        if (is_literal(word))
            offer(script, word, NULL);
        else if (str_is(word, "FILE") || str_is(word, "FOLDER"))
            offer(script, STR(FILES), NULL);
        else if (str_is(word, "COMMAND"))
            offer_commands(script);
        for (size_t i = 0; str_is(word, "HOST") && hosts[i]; i++)
            offer(script, str_from(hosts[i]->name), NULL);
        for (size_t i = 0; str_is(word, "REPORT") && i < COUNT(cost_report_names); i++)
            offer(script, str_from(cost_report_names[i]), NULL);
    }
}

static void add_options(struct script *script, const struct command *command) {
    begin_case(script, command->name, false);
    for (const struct command_option *option = command->options; option && option->name; option++) {
        for (struct str names = str_from(option->name); names.len;)
            offer(script, str_trim(str_cut(&names, ',')), option->about);
    }
    if (!command->streams)
        offer(script, STR("--json"), "Print JSON");
    offer(script, STR("--help"), "Explain this command");
    end_case(script);
}

static void add_follower(struct script *script, const char *command, struct str word, struct str usage) {
    begin_case(script, arena_printf(script->arena, "%s %.*s", command, STR_ARG(word)), false);
    offer_choices(script, usage);
    end_case(script);
}

/* Takes the next form from a usage such as "[on|off | mute TOPIC]". */
static struct str next_form(struct str *usage) {
    size_t end = str_find(*usage, STR(" | "));
    struct str form = str_slice(*usage, 0, end);
    *usage = str_skip(*usage, end + STR(" | ").len);
    return form;
}

static void add_followers(struct script *script, const struct command *command) {
    for (const struct command_option *option = command->options; option && option->name; option++) {
        for (struct str names = str_from(option->name); option->value && names.len;)
            add_follower(script, command->name, str_trim(str_cut(&names, ',')), str_from(option->value));
    }
    for (struct str usage = str_from(command->arguments); usage.len;) {
        struct str form = next_form(&usage);
        struct str firsts = without_brackets(str_cut(&form, ' '));
        struct str second = str_cut(&form, ' ');
        while (is_literal(firsts))
            add_follower(script, command->name, str_cut(&firsts, '|'), second);
    }
    if (!is_set(command->arguments))
        return;
    begin_case(script, arena_printf(script->arena, "%s ", command->name), true);
    for (struct str usage = str_from(command->arguments); usage.len;) {
        struct str form = next_form(&usage);
        offer_choices(script, str_cut(&form, ' '));
    }
    end_case(script);
}

static void add_for_each_command(struct script *script,
                                 void (*add)(struct script *, const struct command *)) {
    for (size_t i = 0; i < command_count; i++) {
        if (commands[i]->place & IN_TERMINAL)
            add(script, commands[i]);
    }
}

static int run(struct call *call) {
    struct script script = {.arena = call->arena};
    for (size_t i = 0; i < COUNT(shells); i++) {
        if (same_text(call->words[0], shells[i].name))
            script.shell = &shells[i];
    }
    if (!script.shell)
        return fail(&call->err, "unknown shell \"%.60s\"; use bash, zsh or fish", call->words[0]);
    buf_add_text(&script.text, script.shell->opening);
    begin_case(&script, "", false);
    offer_commands(&script);
    end_case(&script);
    add_for_each_command(&script, add_options);
    buf_add_text(&script.text, script.shell->middle);
    add_for_each_command(&script, add_followers);
    buf_add_text(&script.text, script.shell->closing);
    return call_write(call, &script.text);
}

const struct command command_completions = {
    "completions",
    "bash|zsh|fish",
    "Print the script that completes commands and options in a shell",
    run,
    IN_TERMINAL,
    .least_words = 1,
    .most_words = 1,
    .streams = true,
};
