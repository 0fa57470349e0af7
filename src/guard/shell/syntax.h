#ifndef FAREBOX_GUARD_SHELL_SYNTAX_H
#define FAREBOX_GUARD_SHELL_SYNTAX_H

#include "base/memory.h"

/* The shell's grammar, flattened to steps. It knows no program; script.c says what the steps do. */

/** Text nested deeper than this is not read, nor are steps, commands or files past that many. */
enum { SHELL_DEPTH_LIMIT = 32, SHELL_COUNT_LIMIT = 16384 };

struct words {
    const char *const *items;
    size_t count;
};

static inline struct words words_skip(struct words words, size_t count) {
    count = count < words.count ? count : words.count;
    return (struct words){count ? words.items + count : words.items, words.count - count};
}

enum step_kind { STEP_COMMAND, STEP_ENTER_SUBSHELL, STEP_LEAVE_SUBSHELL };

struct step {
    enum step_kind kind;
    struct step *next;
    struct words words; /* none where there are only assignments or redirections */
    struct words assignments;
    struct words outputs;       /* the files that its standard output goes to */
    struct words other_outputs; /* and those for errors and other descriptors */
    struct str input;           /* a here-document or here-string */
    bool piped;                 /* from the command before */
};

/** Substitutions come before the pipeline that holds them. Bad syntax is read as far as it goes. */
const struct step *shell_steps(struct arena *arena, struct str text);

#endif
