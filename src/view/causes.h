#ifndef FAREBOX_VIEW_CAUSES_H
#define FAREBOX_VIEW_CAUSES_H

#include "ledger/causes.h"
#include "ledger/savings.h"
#include "view/spending.h"

/* The screens of why the money went. A list that is cut short ends with a row for the rest. */

extern const char *const cause_names[CAUSE_COUNT];

void overview_view(struct view *parent, const struct causes *causes, const struct savings *savings,
                   const struct cost_style *style);
/** Its command and its text, for which the screen has `name` if there is none. */
void cells_prompt(struct view *row, const struct prompt_cost *prompt, const char *name);

void prompts_view(struct view *parent, const struct causes *causes, const struct cost_style *style);
void commands_view(struct view *parent, const struct causes *causes);
void rebuilds_view(struct view *parent, const struct causes *causes, const struct cost_style *style);

/** `rebuildTotals`, with a line that says how many there were and what they cost. */
void rebuild_totals_view(struct view *parent, const struct causes *causes);

#endif
