#ifndef FAREBOX_VIEW_FORMAT_H
#define FAREBOX_VIEW_FORMAT_H

#include "base/memory.h"

/* Figures and names as every screen shows them. */

/** "claude-haiku-4-5-20251001" gives "haiku-4-5". */
const char *format_model(struct arena *arena, const char *id);
/** "sonnet-5-6, medium effort"; `effort` may be NULL. */
const char *format_choice(struct arena *arena, const char *model, const char *effort);
const char *format_usd(struct arena *arena, double usd);
/** "912", "48.3k", "2.16B". */
const char *format_tokens(struct arena *arena, int64_t tokens);
/** "-" for NAN. */
const char *format_percent(struct arena *arena, double share);
const char *format_delay(struct arena *arena, int64_t microseconds);
/** "3 min", "2 h": a length of time, roughly. */
const char *format_span(struct arena *arena, int64_t milliseconds);
/** The same for time that is left, in minutes rounded up as the band's timer does. */
const char *format_wait(struct arena *arena, int64_t milliseconds);
const char *format_count(struct arena *arena, int64_t count, const char *noun);

#endif
