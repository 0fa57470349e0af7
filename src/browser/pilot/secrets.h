#ifndef FAREBOX_BROWSER_PILOT_SECRETS_H
#define FAREBOX_BROWSER_PILOT_SECRETS_H

#include "base/buf.h"
#include "browser/tab.h"

/* A goal's passwords are taken out before anything else reads it, and put back only to be typed. */

enum { MOST_SECRETS = 8 };

struct secrets {
    struct str values[MOST_SECRETS];
    size_t count;
};

/** `goal` with a quoted stand-in for each password. */
struct str secrets_take(struct arena *arena, struct secrets *secrets, struct str goal);
void secrets_add(struct secrets *secrets, struct str value);

/** Whether `goal`, as secrets_take left it, may still hold one in words that were not understood. */
bool secrets_may_remain(const struct secrets *secrets, struct str goal);

/** The password that `value` stands in for; empty if it is no stand-in. */
struct str secrets_behind(const struct secrets *secrets, struct str value);

/** With asterisks for the stand-ins, which other checks would take for secrets. */
struct str secrets_starred(struct arena *arena, struct str text);

/** Masks them as they are typed, and as an address spells them. */
struct str secrets_masked(struct arena *arena, const struct secrets *secrets, struct str text);
void secrets_mask_page(struct arena *arena, const struct secrets *secrets, struct page *page);

#endif
