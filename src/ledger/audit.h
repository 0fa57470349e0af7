#ifndef FAREBOX_LEDGER_AUDIT_H
#define FAREBOX_LEDGER_AUDIT_H

#include "ledger/reports.h"

/* Every decision, a page at a time. A page takes no longer for a longer ledger. */

/** An unset text matches any. */
struct audit_filter {
    const char *host;
    const char *session;
    const char *reason;
    int64_t before; /* an id; 0 for the latest */
    int64_t limit;
};

/** What the ledger lacks is NULL, or NAN. */
struct audit_entry {
    struct past_decision decision;
    int64_t id;
    const char *host;
    const char *session;
    const char *agent;
    const char *judge;
    const char *own_model;
    const char *task;       /* its hash */
    const char *candidates; /* JSON */
    const char *fallback;   /* the cause */
    const char *run;
    const char *outcome;
    const char *failure; /* the last one, of its judge or of its model */
    double probabilities[BUCKET_COUNT];
};

struct audit_page {
    const struct audit_entry *each; /* the latest first */
    size_t count;
    int64_t next_before; /* for the page of older ones; 0 if there are none */
};

int ledger_audit(struct arena *arena, struct ledger *ledger, const struct audit_filter *filter,
                 struct audit_page *page, struct error *err);

#endif
