#ifndef FAREBOX_VIEW_COST_PANE_H
#define FAREBOX_VIEW_COST_PANE_H

#include "ledger/account.h"
#include "ledger/summary.h"
#include "view/view.h"

/* The Cost pane's tabs, and the band's figures. */

enum cost_tab { TAB_LAST, TAB_SESSION, TAB_HISTORY, TAB_COUNT };

const char *cost_tab_command(enum cost_tab tab, bool all_repositories);
void cost_tabs_view(struct view *parent, enum cost_tab open);

/** A prompt's later parts are shown as one. */
enum { SHOWN_PARTS = 12 };

void last_tab_view(struct view *parent, const struct last_prompt *prompt, const char *prefix);
void session_tab_view(struct view *parent, const struct account *account);
/** `repository` is NULL for all. */
void history_tab_view(struct view *parent, const struct summary *summary, const char *repository,
                      struct calendar *calendar);

struct running_cost {
    const struct account *account;
    struct last_prompt last;
};

/* What the tabs share. */

/** Each family of models has its colour. */
enum tone model_tone(const char *model);
/** Adds each model to a strip, in its colour, the dearest first; with its dollars if `priced`. */
void add_model_dots(struct view *strip, const struct tally *tally, bool priced);
/** A strip that wraps. */
struct view *facts_line(struct view *parent);
/** Adds "LABEL $1.20" to a strip, and the dollars to the JSON. */
struct view *add_amount(struct view *strip, const char *key, const char *label, const struct sum *sum);
/** A line on what rebuilds cost, if there were any. `cause` may be NULL. */
void add_rebuilds_line(struct view *parent, const struct rebuild_sum *rebuilds, const char *cause);

#endif
