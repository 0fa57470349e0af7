#ifndef FAREBOX_CLI_LAUNCHING_H
#define FAREBOX_CLI_LAUNCHING_H

#include "cli/command.h"
#include "launch/launcher.h"

/* What `start` runs, and `pick` shows. */

struct start {
    const struct launcher *host;
    struct order order;
    struct invocation invocation;
};

struct typed_prompt {
    struct str text;
    struct str words; /* without a host's markup, for the judge */
    bool is_from_input;
};

/** From the call's words, or from standard input if they are "-". */
int call_prompt(struct call *call, struct typed_prompt *prompt);

#define HOST_OPTION \
    { "--host", "HOST", "Use claude, pi, opencode, hermes or codex, whatever the tier" }

/** The host for every tier: as --host names it, or the only one installed. NULL leaves it to each tier. */
int call_host(struct call *call, const struct settings *settings, const struct launcher **host);

/** `only` is from call_host. With no `verdict` nothing is chosen for the host. Fails for what no host could
 * be given. */
int start_plan(struct call *call, const struct settings *settings, struct typed_prompt prompt,
               const struct verdict *verdict, const struct launcher *only, bool unattended,
               struct start *start);

/** What a lean start leaves out, and how to get it back; NULL for any other. */
const char *start_lean_note(struct arena *arena, const struct start *start);

#endif
