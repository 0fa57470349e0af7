#ifndef FAREBOX_CLI_COMMAND_H
#define FAREBOX_CLI_COMMAND_H

#include "session/panel.h"
#include "settings/settings.h"
#include "view/view.h"

struct pane {
    const char *id;
    const char *title;
    const char *view; /* the command that draws it */
};

/** One run of a command, from a terminal or from a host's /route. */
struct call {
    struct core *core;
    struct arena *arena;
    const struct command *command;
    const struct event *event; /* the /route that made the call; NULL in a terminal */
    const char **words;        /* the arguments that are not options */
    size_t word_count;
    const char *const *passed; /* what follows "--", for a host; ends with NULL, and may be NULL */
    const char **option_values;
    bool json;
    bool csv;
    enum { COLOUR_AUTO, COLOUR_ALWAYS, COLOUR_NEVER } colour;
    size_t most_columns; /* 0 for the terminal's width */
    struct relay *relay; /* once call_relay has made it */
    struct view *report; /* drawn when the command returns */
    struct pane pane;    /* that it is drawn in, if `id` is set */
    const char *toast;   /* shown for a moment, after a button */
    int64_t redraw_ms;   /* until time alone changes it; 0 for never */
    struct error err;
};

/** What a command returns: done, failed with `err` set, or done but its report is bad news. */
enum { COMMAND_DONE = 0, COMMAND_FAILED = -1, COMMAND_FOUND_PROBLEMS = 1 };

struct command_option {
    const char *name;  /* "--since", or "-s, --since"; NULL ends a list */
    const char *value; /* NULL for a switch */
    const char *about;
};

enum place { IN_TERMINAL = 1, IN_HOST = 2, ANYWHERE = IN_TERMINAL | IN_HOST };

struct command {
    const char *name;
    const char *arguments;
    const char *about;
    int (*run)(struct call *call);
    enum place place;
    size_t least_words;
    size_t most_words;
    const struct command_option *options;
    bool runs_once; /* starting it again would repeat what it has sent */
    bool streams;   /* writes its own output, and has no report */
    bool passes_on; /* in a terminal, a "--" after its words begins arguments for a host */
};

extern const struct command *const commands[];
extern const size_t command_count;

const struct command *command_named(struct call *call, const char *name);

/** Parses `argv` (the command's name first) and runs it. */
int call_run(struct call *call, size_t argc, const char *const *argv);

/** Moves the report so far into `out`, as text, JSON or CSV. */
void call_draw(struct call *call, struct buf *out, struct canvas canvas);
/** The same onto standard output. */
int call_print(struct call *call);
/** Writes `out` to standard output, and frees it. */
int call_write(struct call *call, struct buf *out);

/** The value of an option, "" for a switch that was given, or NULL. */
const char *call_option(const struct call *call, const char *name);

/** "farebox" or "/route", for hints. */
const char *call_prefix(const struct call *call);

/** The folder that the user is working in. */
const char *call_folder(const struct call *call);

int call_settings(struct call *call, struct settings *settings);

int call_check_preset(struct call *call, const struct settings *settings, const char *preset);

/** Fails for a /route that the user did not type. */
int call_may_change(struct call *call);

/** Starts a change to the settings; the check above is part of it. */
struct settings_edit call_edit(struct call *call);

/** Whether Farebox is on, in this folder too. */
bool call_is_on(struct call *call, const struct settings *settings);

/** The judge in use; but where Farebox is off nothing is sent anywhere, so the built-in one. */
struct judge_settings call_judge(struct call *call, const struct settings *settings);

/** The judges, for a command. Write the panel's journal when done, as outside calls cost money. */
struct panel call_panel(struct call *call, struct arena *arena, const struct judge_settings *settings);

/** The ledger, with the inbox collected. */
struct ledger *call_ledger(struct call *call);

/** Prints the report so far and asks. Returns NULL if nobody answers. */
const char *call_ask(struct call *call, const char *question, bool hidden);

/** The same for a yes or a no: returns 1 for yes, 0 for no, or fails if nobody answers. */
int call_confirm(struct call *call, const char *question, bool usual_answer);

void help_for_command(struct call *call, const struct command *command);

extern const struct command command_agents;
extern const struct command command_away;
extern const struct command command_band;
extern const struct command command_browse;
extern const struct command command_compact;
extern const struct command command_completions;
extern const struct command command_config;
extern const struct command command_console;
extern const struct command command_context;
extern const struct command command_cost;
extern const struct command command_decide;
extern const struct command command_doctor;
extern const struct command command_draft;
extern const struct command command_export;
extern const struct command command_guard;
extern const struct command command_handoff;
extern const struct command command_handoffs;
extern const struct command command_help;
extern const struct command command_hook;
extern const struct command command_init;
extern const struct command command_last;
extern const struct command command_learn;
extern const struct command command_mcp;
extern const struct command command_next;
extern const struct command command_off;
extern const struct command command_on;
extern const struct command command_pick;
extern const struct command command_preset;
extern const struct command command_replay;
extern const struct command command_reset;
extern const struct command command_resume;
extern const struct command command_routes;
extern const struct command command_rules;
extern const struct command command_selftest;
extern const struct command command_serve;
extern const struct command command_set;
extern const struct command command_start;
extern const struct command command_stats;
extern const struct command command_status;
extern const struct command command_statusline;
extern const struct command command_ttl;
extern const struct command command_uninstall;
extern const struct command command_unused;
extern const struct command command_version;
extern const struct command command_why;

#endif
