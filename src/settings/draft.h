#ifndef FAREBOX_SETTINGS_DRAFT_H
#define FAREBOX_SETTINGS_DRAFT_H

#include "settings/settings.h"

/**
 * Changes to the routes that wait in one conversation. It holds the changes, not their outcome, so
 * applying it keeps whatever else has changed in the settings meanwhile. Zeroed, it is empty.
 */
struct draft {
    const char *preset;
    const char *replaced; /* JSON: the user's own routes when that was picked, which go with the old one */
    const char *changes;  /* JSON: a settings file that has only "routes" */
};

static inline bool draft_is_pending(const struct draft *draft) {
    return draft->preset || draft->changes;
}

/* These check what they are given. A change back to what is in force leaves the draft. */
int draft_pick_preset(struct arena *arena, struct draft *draft, const struct settings *settings,
                      const char *name, struct error *err);
/** `part` is "model" or "effort". */
int draft_set(struct arena *arena, struct draft *draft, const struct settings *settings, const char *route,
              const char *part, const char *value, struct error *err);

void draft_apply(const struct draft *draft, struct settings_edit *edit);

/** The policy that applying it would give. Fails if its preset is gone. */
int draft_policy(struct arena *arena, const struct draft *draft, const struct settings *settings,
                 struct policy *policy, struct error *err);

#endif
