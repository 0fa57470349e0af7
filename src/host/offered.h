#ifndef FAREBOX_HOST_OFFERED_H
#define FAREBOX_HOST_OFFERED_H

#include "host/host.h"

/** Keeps the `models` of a start event, so that they can be shown while the host is not running. */
void offered_keep(struct arena *arena, const struct paths *paths, const struct event *event);

/** Those that `host` last offered, as in docs/protocol.md; absent if they are not known. */
struct json offered_last(struct arena *arena, const struct paths *paths, const struct host *host);

#endif
