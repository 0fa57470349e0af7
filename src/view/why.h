#ifndef FAREBOX_VIEW_WHY_H
#define FAREBOX_VIEW_WHY_H

#include "ledger/reports.h"
#include "view/view.h"

/** One sentence: where the work went, why, and what each option was expected to cost. */
const char *why_sentence(struct arena *arena, const struct past_decision *decision);

/** `options`, for the JSON alone. */
void options_view(struct view *parent, const struct past_decision *decision);

/** The screen of `why`. */
void why_view(struct view *parent, const struct past_decision *decision, int64_t now);

#endif
