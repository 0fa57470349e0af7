#ifndef FAREBOX_COACH_HANDOFF_STATE_H
#define FAREBOX_COACH_HANDOFF_STATE_H

#include "base/str.h"

/** What a conversation remembers of writing handoffs. */
struct handoff_state {
    bool next_reply_is_one; /* the running turn was started by the plugin's command */
    int64_t tried_at;       /* the count of prompts when one was last asked for */
};

#endif
