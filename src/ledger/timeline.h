#ifndef FAREBOX_LEDGER_TIMELINE_H
#define FAREBOX_LEDGER_TIMELINE_H

#include "ledger/causes.h"

/* How one conversation's context and cost grew. */

enum { MOST_POINTS = 2000, MOST_MARKS_OF_A_KIND = 500 };

/** A request of the conversation itself. Agents' requests, and those thinned away, count in the next. */
struct timeline_point {
    int64_t at;
    int64_t context_tokens;
    const char *model;
    struct sum total; /* so far */
};

enum mark_kind { MARK_PROMPT, MARK_COMPACTION, MARK_SWITCH, MARK_COLD, MARK_KINDS };

struct timeline_mark {
    int64_t at;
    enum mark_kind kind;
    double usd;       /* a prompt's cost, or else a rebuild's above a warm read; NAN if unpriced */
    const char *from; /* a switch's models */
    const char *to;
    int64_t tokens_before; /* the context's; 0 if unknown */
    int64_t tokens_after;
    const char *cause;          /* of a compaction; or a prompt's command */
    enum rebuild_cause rebuilt; /* for MARK_COLD */
};

/** Both lists go by time. Thinning keeps the context's peaks and troughs, and the dearest marks. */
struct timeline {
    const struct billed_session *session;
    struct tally total;
    struct timeline_point *points;
    size_t point_count;
    struct timeline_mark *marks;
    size_t mark_count;
};

/** Of the selected session, on the selected host if there is one. Fails unless there is just one such. */
int timeline_find(struct books *books, struct timeline *timeline, struct error *err);

#endif
