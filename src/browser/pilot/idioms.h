#ifndef FAREBOX_BROWSER_PILOT_IDIOMS_H
#define FAREBOX_BROWSER_PILOT_IDIOMS_H

#include "base/memory.h"

/** `goal` with its roundabout phrases put as goal.c reads them. Quotations are left alone. */
struct str idioms_plain(struct arena *arena, struct str goal);

#endif
