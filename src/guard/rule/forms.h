#ifndef FAREBOX_GUARD_RULE_FORMS_H
#define FAREBOX_GUARD_RULE_FORMS_H

#include "guard/rule/reading.h"

/*
 * The forms that a prohibition takes. Where one starts at `rest`, its function adds the bans, moves `rest` on
 * and returns true.
 */

/* Each looks at the whole sentence, and no real one has this many clauses. */
enum { MOST_ATTEMPTS = 12 };

/* order.c */
bool read_imperative(struct reading *r, struct words *rest);
bool read_keep_away(struct reading *r, struct words *rest);
bool read_removal(struct reading *r, struct words *rest);
bool read_nothing_may(struct reading *r, struct words *rest);
bool read_modal(struct reading *r, struct words *rest);

/* verdict.c */
bool read_predicate(struct reading *r, struct words *rest);
bool read_penalty(struct reading *r, struct words *rest);
bool read_label(struct reading *r, struct words *rest);
bool read_item(struct reading *r, struct words *rest);

/* choice.c */
bool read_contrast(struct reading *r, struct words *rest);
bool read_arrow(struct reading *r, struct words *rest);
bool read_instead(struct reading *r, struct words *rest);
bool read_manager(struct reading *r, struct words *rest);

/* confinement.c */
bool read_sole_kind(struct reading *r, struct words *rest);
bool read_only(struct reading *r, struct words *rest);
bool read_nowhere_else(struct reading *r, struct words *rest);
bool read_but_not_in(struct reading *r, struct words *rest);

#endif
