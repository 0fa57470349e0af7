#ifndef FAREBOX_MODEL_FEED_H
#define FAREBOX_MODEL_FEED_H

#include "base/memory.h"
#include "judge/builtin.h"

/* What the programs that give training its features have in common. */

/** `arena` lasts for the one text. */
typedef void text_reader(struct arena *arena, struct builtin *model, struct str text);

/**
 * The whole of a program whose one argument is the model: gives `take` each text of standard input, where
 * a NUL ends each. Returns the exit status.
 */
int feed_texts(int argc, char **argv, text_reader *take);

#endif
