#ifndef FAREBOX_CONSOLE_INSTANCE_H
#define FAREBOX_CONSOLE_INSTANCE_H

#include "base/error.h"
#include "settings/paths.h"

/* A user has one console. It keeps its address in an owner-only file, and holds that file's lock. */

struct instance {
    const char *address; /* of the one that runs, or NULL */
    int lock;            /* -1 unless it is this process */
};

/** Makes this process the console, at `address`, unless one is running. With NULL it only looks. */
int instance_claim(struct arena *arena, const struct paths *paths, const char *address,
                   struct instance *instance, struct error *err);
void instance_release(struct instance *instance);

/** Whether its address was handed out since the last call, so that a visitor is on the way. */
bool instance_was_asked_for(struct arena *arena, const struct paths *paths);

/** The address of the running console, which is first started to run on alone if there is none. */
const char *instance_detach(struct arena *arena, const struct paths *paths, struct error *err);

#endif
