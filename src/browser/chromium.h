#ifndef FAREBOX_BROWSER_CHROMIUM_H
#define FAREBOX_BROWSER_CHROMIUM_H

#include "browser/tab.h"

#include <sys/types.h>

/** A running browser, and the keeper that ends it and deletes its files should Farebox die first. */
struct chromium {
    const char *program;
    const char *folder; /* for its temporary files, and a fresh profile */
    pid_t group;
    pid_t keeper;
    int socket; /* speaks the DevTools protocol */
    int lifeline;
};

/** Returns at once. Even after a failure, call chromium_end. */
int chromium_start(struct arena *arena, const struct tab_options *options, struct chromium *browser,
                   struct error *err);

/** Says how a browser that has hung up ended. */
void chromium_explain_end(struct arena *arena, const struct chromium *browser, struct error *err);

/** Hangs up, gives it `grace_ms` to save its profile, kills all its processes and deletes `folder`. */
void chromium_end(struct chromium *browser, int grace_ms);

#endif
