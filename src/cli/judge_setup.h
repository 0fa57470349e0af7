#ifndef FAREBOX_CLI_JUDGE_SETUP_H
#define FAREBOX_CLI_JUDGE_SETUP_H

#include "cli/command.h"

/** What `init --judge` is to set up. */
struct judge_setup {
    const char *name; /* NULL without --judge */
    struct judge_settings judge;
    struct service_key key;
    bool key_was_typed;
};

/** Reads the options and the service's variables, and says in the report what would be sent where. */
int judge_setup_plan(struct call *call, const struct settings *settings, struct judge_setup *setup);

/** Asks for a key if none was found. */
int judge_setup_ask(struct call *call, struct judge_setup *setup);

int judge_setup_save(struct call *call, const struct judge_setup *setup);

#endif
