#ifndef FAREBOX_CONTEXT_TOKENS_H
#define FAREBOX_CONTEXT_TOKENS_H

#include "base/str.h"

/** What the API adds around a block's text, and what it charges for a typical image. */
enum { TEXT_OVERHEAD_TOKENS = 4, TOOL_OVERHEAD_TOKENS = 45, MEDIA_TOKENS = 1500 };

/** An estimate for current Claude models. Texts joined cost no more than they do apart. */
int64_t token_hundredths_in(struct str text);

static inline int64_t tokens_in(struct str text) {
    return (token_hundredths_in(text) + 99) / 100;
}

#endif
