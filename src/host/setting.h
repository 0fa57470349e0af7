#ifndef FAREBOX_HOST_SETTING_H
#define FAREBOX_HOST_SETTING_H

#include "host/install.h"

/* ITEM_SETTING: one member of a host's own settings file, which is backed up first. For install.c. */

/** In place if the member runs Farebox; foreign if it is anything else. */
enum item_state setting_state(const struct installation *plan, const struct item *item);
int setting_add(const struct installation *plan, const struct item *item, struct error *err);

/** Puts the old file back if the member is the only change since, and otherwise takes out just the member. */
int setting_remove(const struct installation *plan, const struct item *item, struct error *err);

#endif
