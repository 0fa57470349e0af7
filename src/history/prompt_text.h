#ifndef FAREBOX_HISTORY_PROMPT_TEXT_H
#define FAREBOX_HISTORY_PROMPT_TEXT_H

#include "ledger/ledger.h"

enum { KEPT_PROMPT_CHARACTERS = 120 };

/** The start of a prompt, from its transcript or else from what was kept; NULL if neither has it. */
const char *prompt_text(struct arena *arena, struct ledger *ledger, int64_t moment, size_t characters);

/** Keeps the start of every prompt that lacks it; or, unless `keep`, erases all that was kept. */
int prompt_text_follow_setting(struct ledger *ledger, bool keep, struct error *err);

#endif
