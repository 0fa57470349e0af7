#ifndef FAREBOX_JUDGE_BUILTIN_INPUT_H
#define FAREBOX_JUDGE_BUILTIN_INPUT_H

#include "judge/encoder/encoder.h"

/* The part of a text that the built-in model reads. model/inputs.py does the same, and must agree. */

enum { PROMPT_TOKENS = 120, REPLY_TOKENS = 128 };

struct window {
    uint16_t tokens[REPLY_TOKENS]; /* from [CLS] to [SEP] */
    size_t count;
    float size; /* the whole text's, on a log scale from 0 (empty) to 1 */
};

/** The start and the end, which is where a long prompt has its ask. */
struct window window_of_prompt(const struct encoder *encoder, struct str prompt);

/** The end, which is where a reply makes its offer. */
struct window window_of_reply(const struct encoder *encoder, struct str reply);

#endif
