#ifndef FAREBOX_HOST_PROTOCOL_H
#define FAREBOX_HOST_PROTOCOL_H

#include "session/event.h"

/* The lines of `farebox serve`, which docs/protocol.md describes. */

enum { PROTOCOL_VERSION = 1 };

/** Fills in `event`, leaving its times alone. */
int protocol_read(struct arena *arena, struct str line, struct event *event, struct error *err);

/** Writes the members of an answer into an open object. */
void protocol_write(struct buf *out, const struct answer *answer);

#endif
