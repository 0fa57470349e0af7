#ifndef FAREBOX_SESSION_SECOND_LOOK_H
#define FAREBOX_SESSION_SECOND_LOOK_H

#include "context/picking.h"
#include "session/panel.h"

/**
 * Has JUDGE_HOST or JUDGE_OUTSIDE choose among the shortlist of a pick that `is_close`, or none of it.
 * `pick` changes only if the judge answers. Nothing is sent if a description seems to hold a secret.
 */
struct ruling second_look_at_skills(struct panel *panel, enum judge_kind kind, const struct roster *roster,
                                    const struct subject *request, struct skill_pick *pick);

#endif
