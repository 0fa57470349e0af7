#ifndef FAREBOX_HISTORY_CALLS_H
#define FAREBOX_HISTORY_CALLS_H

#include "base/json.h"
#include "guard/change.h"

/* The tool calls in Claude Code's transcripts, each with its result. Damaged lines are passed over. */

struct past_call {
    struct json id;
    struct json tool;
    struct json input;
    struct json folder;
    struct json time;
    struct json output;  /* the result's content, as the model got it */
    struct json details; /* what the host kept beside that, such as an edited file's old text */
    bool failed;         /* or was refused */
};

/** What an edit or command did, or tried to; false for any other call. `folder` stands in for a missing one.
 */
bool past_change(struct arena *arena, const struct past_call *call, const char *folder,
                 struct change *change);

/** `call` lasts until it returns. */
typedef void call_taker(void *context, const struct past_call *call);

/** Gives the calls in `lines` in the order of their results. */
void calls_read(struct str lines, call_taker *take, void *context);

/**
 * Gives each call, once, from the conversations that began in or under `root`, and their subagents.
 * Calls from before the time `since` are left out.
 */
void calls_in_project(struct arena *arena, const char *home, const char *root, int64_t since,
                      call_taker *take, void *context);

#endif
