#ifndef FAREBOX_VIEW_DECISION_H
#define FAREBOX_VIEW_DECISION_H

#include "ledger/entries.h"
#include "view/view.h"

/** The `routed:` line. */
const char *decision_notice(struct arena *arena, const struct decision_entry *decision);

/** Where the work went, as that line puts it. */
const char *decision_destination(struct arena *arena, const struct decision_entry *decision);

/** bucket, confidence, probabilities and tier, as `decide bucket` prints them. */
void verdict_view(struct view *parent, const struct verdict *verdict);

/** The screen of `pick`. */
void decision_view(struct view *parent, const struct decision_entry *decision);

#endif
