#ifndef FAREBOX_CONTEXT_EXCERPT_H
#define FAREBOX_CONTEXT_EXCERPT_H

#include "base/memory.h"
#include "context/topic.h"

#define PASTE_OPENER "<pasted_content"
#define PASTE_CLOSER "</pasted_content"

enum excerpt_kind { EXCERPT_OF_OUTPUT, EXCERPT_OF_PROSE };

/**
 * At most `tokens` of `text`, in whole lines or sentences, with a mark at each cut. It favours the two
 * ends, what matches `wanted`, and errors in output or orders in prose. In prose, what was written comes
 * before what was pasted.
 */
struct str excerpt_of(struct arena *arena, struct str text, int64_t tokens, enum excerpt_kind kind,
                      const struct topic *wanted);

#endif
