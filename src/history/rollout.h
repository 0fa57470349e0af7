#ifndef FAREBOX_HISTORY_ROLLOUT_H
#define FAREBOX_HISTORY_ROLLOUT_H

#include "history/transcript.h"

/* Looking single things up in a Codex rollout that is still being written. What is not there is absent. */

/** The payload of its first line, which says how the conversation was started. */
struct json rollout_meta(struct arena *arena, const char *path);

/** Its lines, newest first. Only those that are asked for are parsed. */
struct rollout_tail {
    struct str bytes;
    struct str rest;
};

struct rollout_tail rollout_open(const char *path);
void rollout_close(struct rollout_tail *tail);

/** The next line back that has `mark` near its start. It lasts until the tail is closed. */
struct json rollout_previous(struct rollout_tail *tail, const char *mark);

/** A copy of the payload of the last such line. */
struct json rollout_last(struct arena *arena, const char *path, const char *mark);

#define ROLLOUT_TYPE(name) "\"type\":\"" name "\""

/** The text of the last thing that the agent said to the user. */
struct str rollout_last_reply(struct arena *arena, const char *path);

struct recollection rollout_recall(struct arena *arena, const char *path);

#endif
