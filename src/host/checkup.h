#ifndef FAREBOX_HOST_CHECKUP_H
#define FAREBOX_HOST_CHECKUP_H

#include "settings/paths.h"

enum health { HEALTH_OK, HEALTH_NOTE, HEALTH_PROBLEM };

struct check {
    const char *subject;
    enum health health;
    const char *finding; /* with the remedy, if something is wrong */
    struct check *next;
};

/** What `doctor` has found so far. */
struct checkup {
    struct arena *arena;
    const struct paths *paths;
    struct check *first;
    struct check *last;
};

void checkup_add(struct checkup *checkup, const char *subject, enum health health, const char *format, ...)
    PRINTF_LIKE(4, 5);

/**
 * Notes each file under `folder` whose path ends with `ending` and that is saved as UTF-16. For definitions
 * and settings that a hook passes over in silence.
 */
void checkup_encodings(struct checkup *checkup, const char *folder, int depth, const char *ending);

#endif
