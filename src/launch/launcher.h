#ifndef FAREBOX_LAUNCH_LAUNCHER_H
#define FAREBOX_LAUNCH_LAUNCHER_H

#include "launch/invocation.h"
#include "route/routes.h"

/* Starting a host on a prompt. No launcher adds a flag that approves or bypasses anything. */

/** A model and an effort on some host. What is unset is left to that host. */
struct seat {
    const char *model;
    const char *effort;
};

/** Linux takes no argument of 128 KiB. */
enum { PROMPT_LIMIT_KIB = 120 };

struct order {
    const char *prompt;
    struct seat seat;
    const char *const *arguments; /* the user's own, which win; ends with NULL, and may be NULL */
    bool unattended;              /* there is no terminal, so it is to answer and exit */
    bool delegated;               /* the same, for another agent, which may end it */
    bool may_rise;                /* to the heavy tier, where Farebox routes the conversation */
    bool lean;
    bool is_trial;               /* only to see that it answers, from any folder */
    const struct seat *subagent; /* of a light subagent to define, or NULL */
    const char *server;          /* the path of a Farebox whose MCP server it gets, or NULL */
};

/** An invocation in the making. */
struct launch_line {
    struct arena *arena;
    const struct order *order;
    const char *const *arguments; /* the user's that are still to be added */
    struct buf argv;
    struct buf variables;
};

struct launcher {
    const char *name; /* also its program's */
    const char *title;
    /* Lists of the user's flags, with spaces between. The first two may name settings that -c gives. */
    const char *model_flags;
    const char *effort_flags;
    const char *unlean_flags;    /* that a lean start would work against; NULL if it has no lean start */
    const char *effort_variable; /* by which the user may have set it; may be NULL */
    const char *left_out;        /* by a lean start */
    const char *restart;         /* the command that gets it back */
    /** Adds all that follows the program's name. */
    void (*write)(struct launch_line *line);
    /** Adds the light subagent as JSON, in the host's own form. May be NULL. */
    void (*define_subagent)(struct buf *out, const struct seat *seat);
};

extern const struct launcher claude_launcher;
extern const struct launcher opencode_launcher;
extern const struct launcher codex_launcher;
extern const struct launcher pi_launcher;
extern const struct launcher hermes_launcher;

/** An error lists the names. */
const struct launcher *launcher_named(const char *name, struct error *err);

/** Where the settings put the tier: in Claude Code unless they say otherwise. */
const struct launcher *launcher_of_tier(const struct policy *policy, enum tier tier);

/** The only host on PATH; NULL if there are none or several. */
const struct launcher *launcher_alone(struct arena *arena);

/** First takes out of `order` whatever the user's arguments decide, or the host cannot do. */
struct invocation launcher_invocation(struct arena *arena, const struct launcher *launcher,
                                      struct order *order);

/* For the launchers. */

#define LIGHT_SUBAGENT "farebox-light"
#define SERVER_NAME "farebox"

void line_add(struct launch_line *line, const char *word);
/** Adds nothing if `value` is unset. */
void line_add_flag(struct launch_line *line, const char *flag, const char *value);
void line_add_variable(struct launch_line *line, const char *variable);
void line_add_users_arguments(struct launch_line *line);
/** Adds those, "--" and the prompt, which then can be neither a flag nor a flag's value. */
void line_finish(struct launch_line *line, const char *prompt);
/** Whether the user gave one of `flags`, which has spaces between them. */
bool line_has(const struct launch_line *line, const char *flags);
/** Passes over the user's first argument, and returns true, if it is `subcommand`. */
bool line_take(struct launch_line *line, const char *subcommand);
/** What `argv` prints; empty if it cannot be run. */
struct str line_probe(const struct launch_line *line, const char *const *argv);

/** Adds the members that tell a model what the light subagent is for, and tell that one what to do. */
void subagent_put_texts(struct buf *out);
/** Adds the arguments that make Farebox an MCP server for `host` to an open JSON array. */
void server_put_arguments(struct buf *out, const struct launcher *host);

/** Whether `model`, which may be NULL, carries its own thinking level, as provider/id:high does. */
bool pi_model_names_level(const char *model);

#endif
