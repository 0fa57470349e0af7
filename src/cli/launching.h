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
};

/** From the call's words, or from standard input if they are "-". */
int call_prompt(struct call *call, struct typed_prompt *prompt);

/** With no `verdict` nothing is chosen for the host. Fails for what no host could be given. */
int start_plan(struct call *call, const struct settings *settings, struct typed_prompt prompt,
               const struct verdict *verdict, bool unattended, struct start *start);

/** What a lean start leaves out, and how to get it back; NULL for any other. */
const char *start_lean_note(struct arena *arena, const struct start *start);

#endif
