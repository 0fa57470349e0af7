#ifndef FAREBOX_VIEW_SPENDING_H
#define FAREBOX_VIEW_SPENDING_H

#include "ledger/blocks.h"
#include "view/view.h"

/* The screens of where the money went. Their JSON is ccusage's. */

struct cost_style {
    struct calendar *calendar;
    const char *prefix;  /* "farebox" or "/route", for hints */
    const char *project; /* that was asked for, if any */
    int64_t now;
    size_t limit; /* the rows past it are shown as one */
    bool newest_first;
    bool breakdown; /* a row for each model */
};

void periods_view(struct view *parent, const struct spending *spending, enum period_length length,
                  bool by_project, const struct cost_style *style);
void sessions_view(struct view *parent, const struct spending *spending, const struct cost_style *style);
/** One session's requests, of which there must be some. */
void requests_view(struct view *parent, const struct spending *spending, const struct cost_style *style);

struct block_choice {
    bool only_active;
    bool only_recent;
    int64_t token_limit;   /* 0 for none */
    bool limit_is_largest; /* of the blocks that have ended */
};

/** Returns the total of the blocks that were chosen. */
struct tally blocks_view(struct view *parent, const struct blocks *blocks, const struct block_choice *choice,
                         const struct cost_style *style);

#endif
