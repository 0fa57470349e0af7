#ifndef FAREBOX_GUARD_SHELL_H
#define FAREBOX_GUARD_SHELL_H

#include "guard/change.h"

/* Reads a shell command line without running it. What cannot be known, such as $VAR, stays as it is spelled.
 */

/** One program that the line would run. */
struct shell_command {
    /** Unquoted, with no assignment or redirection. words[0] is the program as it was spelled. */
    const char *const *words;
    size_t word_count;
    const char *const *assignments; /* NAME=VALUE, before the program */
    size_t assignment_count;
    const char *folder;   /* where it runs, after any cd; absolute */
    const char *wrapper;  /* the program that runs it, such as "sudo", "xargs", "npx" or "uv"; else NULL */
    bool piped_from_last; /* it reads the output of the command before it */
};

struct shell_script {
    /**
     * In order, from lists, pipelines, groups, loops, substitutions and `sh -c`. A wrapped command
     * (`sudo rm x`, `uv run pytest`) comes twice: whole, and then as the inner one, with `wrapper` set.
     * Quoted text and here-documents are not commands.
     */
    struct shell_command *commands;
    size_t command_count;
    /**
     * The files that it would write, create or delete: by redirection, tee, sed -i, cp, mv, rm, touch and
     * the like. `after` has the text that is added, where the line shows it. All are `partial`, and
     * as no file is looked at, only what can only create (touch) is CHANGE_CREATE.
     */
    struct change *files;
    size_t file_count;
};

/** Takes any bytes, in linear time. */
struct shell_script shell_read(struct arena *arena, struct str line, const char *folder);

#endif
