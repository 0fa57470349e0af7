#ifndef FAREBOX_GUARD_SHELL_OPTIONS_H
#define FAREBOX_GUARD_SHELL_OPTIONS_H

#include "guard/shell/syntax.h"

/* Telling a program's options from its operands. A `list` is of words with spaces between; it may be NULL. */

bool word_is_in(struct str word, const char *list);

/** A program's name without its folder or version: "python" for /usr/bin/python3.12. */
struct str program_name(const char *spelling);

/** Whether `word` is a group of short options that has `letter`, as -rf has f. */
bool has_short_option(const char *word, char letter);

/** What follows the options at the start of `words`. Those in the list `valued` take the next word. */
struct words skip_options(struct words words, const char *valued);

/** All of `words` but the options, wherever those stand. */
struct words operands_of(struct arena *arena, struct words words, const char *valued);

/** The value of the first option in the list `names`, given as the next word or after =. NULL if none. */
const char *option_value(struct words words, const char *names);

#endif
