#ifndef FAREBOX_LEDGER_BOOKS_H
#define FAREBOX_LEDGER_BOOKS_H

#include "base/calendar.h"
#include "ledger/ledger.h"
#include "money/price.h"
#include "money/tally.h"

/* Reading requests for the cost reports. spending.h adds them up, and causes.h explains them. */

enum pricing { PRICING_AS_STORED, PRICING_BY_TABLE, PRICING_BY_HOST };

/** Days before the first and after the last that a request can have. */
enum { EARLIEST_DAY = -1000000, LATEST_DAY = 4000000 };

/** Which requests count. A NULL name selects all. */
struct selection {
    int64_t first_day;
    int64_t last_day;
    const char *host;
    const char *project; /* its dashed name, its folder, or the folder's last part */
    const char *session; /* its id, or the start of it */
    enum pricing pricing;
};

/** A conversation with its agents. */
struct billed_session {
    size_t index; /* from 0 */
    const char *host;
    const char *id;
    const char *project; /* one address for each name */
    const char *folder;
    bool on_host; /* that is selected */
    bool selected;
};

struct billed_thread {
    size_t index; /* from 0 */
    const struct billed_session *session;
    const char *agent; /* NULL for the conversation itself */
    bool mixed;
};

/** An agent in the background goes on working for the prompt that started it. */
static inline bool billed_thread_is_agent(const struct billed_thread *thread) {
    return thread->agent && !thread->mixed;
}

struct billed_model {
    const char *id;
    const char *name; /* the id, with "-fast" in fast mode */
    bool looked_up;
    bool priced;
    struct price price;
};

struct charge {
    int64_t at;
    const struct billed_thread *thread; /* with SCAN_THREADS */
    struct billed_model *model;
    const char *effort;    /* with SCAN_DETAILS */
    const char *route;     /* likewise, in the books of one session */
    double usd;            /* NAN if unpriced */
    struct usage usage;    /* past its token counts, only with SCAN_DETAILS */
    const struct sum *sum; /* with SCAN_SUMS, it may stand in for `usd` and `usage` of many requests */
    int32_t day;
    bool selected;
};

/** One state of the ledger, seen through one selection. What it yields lasts as long as `arena`. */
struct books {
    struct arena *arena;
    struct ledger *ledger;
    struct calendar *calendar;
    struct selection selection;
    struct map names;
    struct map models;
    struct map threads;
    size_t session_count;
    bool id_is_a_start; /* the selected one, as reading the threads finds */
    /* In the books of one session. */
    bool of_one_session;
    struct billed_session *only_session; /* once its threads are read */
    int64_t after_request;               /* the id that scans start after */
};

struct books books_open(struct arena *arena, struct ledger *ledger, struct calendar *calendar,
                        const struct selection *selection);
/** Fails if any query did. */
int books_close(struct books *books, struct error *err);

/**
 * These read through indexes, in the caller's transactions, and have no calendar. Each scan finds the new
 * threads, and goes in time order. `host` and `session` must outlast them.
 */
struct books books_of_session(struct arena *arena, struct ledger *ledger, const char *host,
                              const char *session);
void books_free(struct books *books);

enum { SCAN_THREADS = 1, SCAN_DETAILS = 2, SCAN_UNSELECTED = 4, SCAN_SUMS = 8 };
typedef void charge_visitor(void *context, const struct charge *charge);

/** Visits the selected requests, in no particular order. `wants` is a set of SCAN_ flags. */
void books_scan(struct books *books, unsigned wants, charge_visitor *visit, void *context);

/** Reads the threads if they are not yet read, and returns how many there are. */
size_t books_read_threads(struct books *books);
/** One copy of each text; NULL for the empty one. */
const char *books_name(struct books *books, struct str text);

/** A name that books_name has had, by its `str_mix(0, text)`; otherwise NULL. */
const char *books_named(const struct books *books, uint64_t key);

struct session_place {
    struct str host;
    struct str id;
    struct str folder;
    struct str project;
};

/** Fills in all but the session's index. */
void books_place_session(struct books *books, struct billed_session *session,
                         const struct session_place *place);

/** Whether `at` is on a selected day. */
bool books_select_time(struct books *books, int64_t at);
/** Whether a request of that thread, at that time, is selected. It may be called during a query. */
bool books_select(struct books *books, int64_t thread, int64_t at);

/** One for each id and speed. */
struct billed_model *books_model(struct books *books, struct str id, bool fast);
/** NULL if it has none. */
const struct price *billed_model_price(struct billed_model *model);

#endif
