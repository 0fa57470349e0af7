#ifndef FAREBOX_HISTORY_COMPRESSED_H
#define FAREBOX_HISTORY_COMPRESSED_H

#include "base/lines.h"
#include "base/memory.h"

/** If the reader's name ends in ".zst", has it unpack the file, which must be at its start, and returns true.
 */
bool compressed_attach(struct line_reader *reader);

/** Whether the transcript is still there. Codex compresses an old one where it lies. */
bool compressed_or_plain_exists(struct arena *arena, const char *path);

#endif
