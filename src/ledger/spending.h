#ifndef FAREBOX_LEDGER_SPENDING_H
#define FAREBOX_LEDGER_SPENDING_H

#include "base/buf.h"
#include "ledger/books.h"
#include "money/tally.h"

/* Where the money went: the selected requests, added up by time or by session. */

struct group {
    int64_t key; /* a period's first day, or a request's time */
    const char *project;
    const struct billed_session *session;
    struct tally tally;
};

struct spending {
    struct group *groups;
    size_t count;
    struct tally total;
};

/** Collects groups. Set `arena` and leave the rest zeroed. */
struct grouping {
    struct arena *arena;
    struct map by_key;
    struct buf groups;
    struct group *latest;
};

/** Adds `charge` to the group with this key and project, and returns that. */
struct group *grouping_add(struct grouping *grouping, int64_t key, const char *project,
                           const struct charge *charge);
/** Frees the grouping. The groups come by project, then by key. */
struct spending grouping_finish(struct grouping *grouping);

enum period_length { PERIOD_DAY, PERIOD_WEEK, PERIOD_MONTH };

struct period {
    enum period_length length;
    int first_weekday; /* 0 for Sunday */
};

/** The first day of the period that is `back` before the one with `day` in it. */
int64_t period_start(struct period period, int64_t day, int back);

struct spending spending_by_period(struct books *books, struct period period, bool by_project);
/** The dearest first. */
struct spending spending_by_session(struct books *books);
/** A group for each request, in time order. */
struct spending spending_by_request(struct books *books);

#endif
