#ifndef FAREBOX_GUARD_SHELL_WRAPPERS_H
#define FAREBOX_GUARD_SHELL_WRAPPERS_H

#include "guard/shell/syntax.h"

/* Programs that run another. */

struct wrapped {
    struct words words; /* none if nothing is wrapped */
    struct words assignments;
    const char *folder; /* as spelled, if an option names one */
    bool elsewhere;     /* in a container, so that its paths are not this machine's */
    bool takes_input;   /* the wrapper reads the input, and the command does not */
};

/** The command inside `words`, which has at least one. */
struct wrapped wrapped_command(struct words words);

/** The first command that the arguments of `find` run. Leaves what follows it in `arguments`. */
struct words next_find_command(struct words *arguments);

/** The shell code that `words` runs, given `input`: from `sh -c`, `eval`, or a shell that reads it. */
struct str wrapped_code(struct arena *arena, struct words words, struct str input);

#endif
