#ifndef FAREBOX_HOST_HOOKS_H
#define FAREBOX_HOST_HOOKS_H

#include "session/event.h"

/* The command hooks that Claude Code defined, and that Codex has taken over with few changes. */

enum hook_member {
    HOOK_NAME,
    HOOK_SESSION,
    HOOK_TRANSCRIPT,
    HOOK_CWD,
    HOOK_MODE,
    HOOK_AGENT,
    HOOK_AGENT_TRANSCRIPT,
    HOOK_MODEL,
    HOOK_EFFORT,
    HOOK_SOURCE,
    HOOK_PROMPT,
    HOOK_TOOL,
    HOOK_CALL,
    HOOK_INPUT,
    HOOK_OUTPUT,
    HOOK_ATTACHMENTS,
    HOOK_REPLY,
    HOOK_AGAIN,
    HOOK_REVIEW_ONLY,
    HOOK_MEMBERS
};

/** Fills in `found`, and what the hosts' events have in common. Returns false for a hook of no use. */
bool hook_read(struct arena *arena, struct json payload, struct json found[HOOK_MEMBERS],
               struct event *event);

/** Makes the event of a call into that of the agent which it starts. False if its input cannot be changed. */
bool hook_as_spawn(struct arena *arena, struct event *event, struct str brief, struct spawn spawn);

/** How a host takes a change to the call that starts an agent. */
struct hook_dialect {
    const char *effort_key;
    bool must_allow; /* it ignores a change that does not also approve the call */
};

void hook_write(struct buf *out, const struct hook_dialect *dialect, struct json payload,
                const struct event *event, const struct answer *answer);

#endif
