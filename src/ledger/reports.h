#ifndef FAREBOX_LEDGER_REPORTS_H
#define FAREBOX_LEDGER_REPORTS_H

#include "context/hints.h"
#include "ledger/ledger.h"
#include "route/planner.h"

/* What `status` and `doctor` show, counted from the last reset. Lists are linked through `next`. */

/** How often work of one bucket went to one model. */
struct destination {
    const char *bucket;
    const char *model;
    bool applied;
    int64_t count;
    struct destination *next;
};

struct past_decision {
    int64_t at;
    const char *route;
    const char *bucket; /* NULL if it was not judged */
    double confidence;
    const char *tier; /* NULL for unsure */
    const char *model;
    const char *effort;
    const char *reason;
    bool applied;
    int64_t delay_us;
    bool by_hook;
    const char *trouble; /* NULL unless it was escalated */
    struct priced_option options[MOST_OPTIONS];
    struct past_decision *next;
};

struct failure_count {
    const char *kind;
    int64_t count;
    int64_t last_at;
    const char *last_detail;
    struct failure_count *next;
};

struct standing_refusal {
    const char *model;
    const char *cause;
    int64_t until;
    struct standing_refusal *next;
};

struct judge_record {
    const char *name;
    int64_t decisions; /* that it gave the verdict for */
    int64_t calls;
    int64_t failures;
    int64_t mean_delay_us;
    double usd; /* NAN if any call is unpriced */
    int64_t paused_until;
    struct judge_record *next;
};

struct guard_count {
    const char *guard;
    const char *outcome;
    int64_t count;
    struct guard_count *next;
};

struct activity {
    int64_t reset_at; /* 0 if never */
    int64_t decisions;
    int64_t unsure;
    int64_t failures;
    int64_t median_delay_us;
    int64_t p95_delay_us;
    int64_t requests;
    int64_t unpriced_requests;
    double usd;
    struct destination *destinations;    /* the commonest first */
    struct past_decision *latest;        /* the last five, oldest first */
    struct failure_count *failure_kinds; /* the twelve latest causes */
    struct standing_refusal *refusals;
    struct judge_record *judges;
    struct guard_count *guards;
    struct hint_record hints[HINT_KIND_COUNT];
};

/** After three failures running, a judge is left alone until this time; otherwise 0. */
int64_t ledger_judge_paused_until(struct ledger *ledger, const char *judge);

/** A session's last, or with NULL of all, whatever was reset. NULL if there is none. */
struct past_decision *ledger_last_decision(struct arena *arena, struct ledger *ledger, const char *session);

/** The kind of failure that records a change of effort which lost the cache. */
#define EFFORT_FAILURE "effort"
/** Whether there has been one in the last week. */
bool ledger_effort_lost_cache(struct ledger *ledger, const char *host, int64_t now);

int ledger_activity(struct arena *arena, struct ledger *ledger, int64_t now, struct activity *activity,
                    struct error *err);

#endif
