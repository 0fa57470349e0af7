#ifndef FAREBOX_CONTEXT_TOKENS_H
#define FAREBOX_CONTEXT_TOKENS_H

#include "base/str.h"

/** What the API adds around a block's text, and what it charges for a typical image. */
enum { TEXT_OVERHEAD_TOKENS = 4, TOOL_OVERHEAD_TOKENS = 45, MEDIA_TOKENS = 1500 };

/** Thinking whose text is withheld still fills the context. This is its mean in real transcripts. */
enum { HIDDEN_THINKING_TOKENS = 600 };

/** An estimate for current Claude models. Texts joined cost no more than they do apart. */
int64_t token_hundredths_in(struct str text);

static inline int64_t tokens_in(struct str text) {
    return (token_hundredths_in(text) + 99) / 100;
}

#endif
