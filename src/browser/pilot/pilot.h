#ifndef FAREBOX_BROWSER_PILOT_PILOT_H
#define FAREBOX_BROWSER_PILOT_PILOT_H

#include "base/map.h"
#include "browser/pilot/goal.h"
#include "browser/pilot/sight.h"
#include "session/panel.h"

/*
 * Chooses each step from the goal and the page, and touches no browser. goal.c and clause.c read the parts;
 * parts.c takes one forward with target.c, names.c, form.c, explore.c and leads.c; outcome.c, with evidence.c
 * and effect.c, and facts.c say whether it is done; referral.c asks an outside judge; guards.c has the last
 * word.
 */

struct next_move {
    struct action action;
    const char *reason; /* for done and blocked */
    const char *judge;  /* unset for the built-in one */
    double confidence;
    bool is_unsure; /* blocked for want of a choice, and not by what the page said */
};

/** What the last move should have brought about. */
enum expectation {
    EXPECT_NOTHING,
    EXPECT_LEAD,
    EXPECT_ARRIVAL,
    EXPECT_CHANGE,
    EXPECT_EFFECT,
    EXPECT_RESULTS
};

/** How far the current part has come. */
struct progress {
    enum expectation expects;
    const struct sight *before;   /* the move that `expects` is about */
    const struct widget *pressed; /* by that move */
    struct map tried;             /* links, buttons and values */
    int waits;
    int strays; /* leads followed that shared no word with the part */
    int depth;  /* leads followed and not gone back on */
    int pages;
    double passed_over; /* how close in meaning the runner-up to the last guess was */
    bool has_filled;
    bool has_opened_form; /* by a button that was followed as a lead */
    bool has_searched;
    bool has_confirmed;
    const struct sight *referred; /* where an outside judge last chose a step */
    bool is_settling;             /* the last move sent an earlier part's form */
};

struct pilot {
    struct arena *arena;
    struct goal goal;
    struct panel *panel; /* NULL for words alone */
    size_t part;
    struct progress progress;
    const struct sight *sight;
    const struct sight *before_search;
    const struct sight *filled; /* where a form was filled in and has not been sent */
    struct words filled_by;
    int form;
    bool owes_submit;    /* the part that filled it in meant it to be sent */
    bool has_cleared;    /* a dialog was answered before the goal came to it */
    struct buf findings; /* facts and confirmations, for the result */
    struct buf history;  /* the steps that an outside judge chose, for it to read */
    const char *evidence;
    double usd;
};

/** The next move on `page`, whose passwords must have been masked. */
struct next_move pilot_choose(struct pilot *pilot, const struct page *page);
void pilot_free(struct pilot *pilot);

/* Shared by the files of this folder. A move of OP_DONE from any of these ends only the current part. */

struct next_move move_of(enum operation operation, size_t widget, struct str value);
struct next_move move_stop(struct pilot *pilot, bool is_unsure, const char *format, ...) PRINTF_LIKE(3, 4);
/** The part is done, by this evidence. */
struct next_move move_done(struct pilot *pilot, const char *format, ...) PRINTF_LIKE(2, 3);
/** Takes the action, to be judged on the next page. */
struct next_move move_expecting(struct pilot *pilot, enum expectation expects, struct action action);
const struct part *pilot_next_part(const struct pilot *pilot);
/** True only the first time for this key in this part. */
bool pilot_first_try(struct pilot *pilot, uint64_t key);

struct next_move part_advance(struct pilot *pilot, struct part *part);
/** Sends a form that was left filled in, if its values count for nothing until then. OP_DONE if there is
 * none. */
struct next_move part_settle(struct pilot *pilot);
/** Judges the last move by what it was expected to do. OP_COUNT if the part goes on. */
struct next_move outcome_of(struct pilot *pilot, struct part *part);
/** Looks further for what the page does not have. */
struct next_move explore(struct pilot *pilot, struct part *part);
struct next_move explore_search(struct pilot *pilot, struct str query);
/** Has the outside judge choose in place of `unsure`, which stands if there is none or it is unsure too. */
struct next_move refer(struct pilot *pilot, const struct part *part, struct next_move unsure);

#endif
