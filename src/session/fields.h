#ifndef FAREBOX_SESSION_FIELDS_H
#define FAREBOX_SESSION_FIELDS_H

#include "session/state.h"

/* The state's structs to and from JSON, so that a conversation outlives an upgrade of Farebox. */

void conversation_write(struct buf *out, const struct conversation *conversation);
struct conversation conversation_read(struct arena *arena, struct json object);

void loop_write(struct buf *out, const struct loop *loop);
struct loop loop_read(struct arena *arena, struct json object);

#endif
