#ifndef FAREBOX_HISTORY_MESSAGES_H
#define FAREBOX_HISTORY_MESSAGES_H

#include "base/json.h"

/**
 * The conversation of a Claude Code transcript, or of a subagent's, as the model saw it when the file was
 * `end_offset` bytes long (0 for all of it): an array in the Messages API's shape, whose roles alternate and
 * whose calls all have results. It is empty if there was none. Damaged lines are passed over. Thread-safe.
 */
int history_messages(struct arena *arena, const char *path, uint64_t end_offset, struct json *messages,
                     struct error *err);

#endif
