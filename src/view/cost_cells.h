#ifndef FAREBOX_VIEW_COST_CELLS_H
#define FAREBOX_VIEW_COST_CELLS_H

#include "base/calendar.h"
#include "money/tally.h"
#include "view/view.h"

/* What the cost screens share. The keys are ccusage's. A NULL key or label leaves a cell off that medium. */

/** The order in which columns leave a narrow table, the last first. */
enum { SPARE_LAST = 1, SPARE_LATE, SPARE_EARLY, SPARE_FIRST };
struct view *spare(struct view *cell, int expendable);

/** A row under the others that is for the screen alone. */
struct view *screen_row(struct view *table, enum tone tone);

/** A number without an exponent, exact to ten places; NAN is null. */
struct view *cell_decimal(struct view *row, const char *key, const char *label, double number,
                          const char *text);
struct view *cell_usd(struct view *row, const char *key, const char *label, double usd);
/** Dollars for `count` things: null if all are `unpriced`, and with a "+" on screen if some are. */
struct view *cell_partial_usd(struct view *row, const char *key, const char *label, double usd, int64_t count,
                              int64_t unpriced);
struct view *cell_cost(struct view *row, const char *key, const struct sum *sum);
struct view *cell_tokens(struct view *row, const char *key, const char *label, int64_t tokens);
/** Text that may be cut short. */
struct view *cell_words(struct view *row, const char *key, const char *label, const char *text);
/** UTC in JSON, and the local minute on screen. 0 is null. */
struct view *cell_time(struct view *row, const char *key, const char *label, struct calendar *calendar,
                       int64_t at);
/** The same, as milliseconds in JSON. */
struct view *cell_instant(struct view *row, const char *key, const char *label, struct calendar *calendar,
                          int64_t at);
/** A user's text for the JSON, which may be printed raw. NULL stays NULL. */
const char *harmless_copy(struct arena *arena, const char *text);
/** Without the indentation and blank lines that would fill the little room there is. */
const char *on_one_line(struct arena *arena, const char *text);
/** The last part of a project's folder, or its name if that is unknown. */
const char *project_label(const char *project, const char *folder);

/** The four kinds of token; on screen too if `shown`. */
void cells_token_kinds(struct view *row, const struct sum *sum, bool shown);
/** The models in the order of their first use, and `unpricedModels` if there are any. */
struct view *cell_models(struct view *row, const char *key, const struct tally *tally);
/** `modelBreakdowns`, for JSON. */
void cells_breakdowns(struct view *row, const struct tally *tally);

/** `totals`, for JSON. */
void totals_view(struct view *parent, const struct tally *total);
/** What the dollars mean, and which models they leave out. */
void dollars_note(struct view *parent, const struct tally *total);

#endif
