#ifndef FAREBOX_CONTEXT_UNUSED_H
#define FAREBOX_CONTEXT_UNUSED_H

#include "context/extension.h"

/** An extension is unused once it has been loaded this long and this often, with no use in IDLE_DAYS. */
enum { TRIAL_DAYS = 14, TRIAL_CONVERSATIONS = 10, IDLE_DAYS = 30 };

struct unused {
    struct extension_group groups[EXTENSION_KIND_COUNT];
    const struct extension *each; /* of all kinds, the largest first */
    size_t count;
    size_t on_trial; /* idle, but too new to say */
    int64_t tokens;  /* that turning them off would take out of each request here */
    double token_usd;
};

/** With `at_once` there is no trial. */
struct unused unused_find(const struct extension_host *host, const struct extension_site *site,
                          const struct traces *traces, int64_t now, bool at_once);

#endif
