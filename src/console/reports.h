#ifndef FAREBOX_CONSOLE_REPORTS_H
#define FAREBOX_CONSOLE_REPORTS_H

#include "base/json.h"
#include "console/children.h"
#include "console/reply.h"
#include "settings/paths.h"

/* The console's figures are the command line's own: each request runs one command of a fixed table. */

enum { KEPT_RESULTS = 8 };

struct reports {
    const struct paths *paths;
    struct children children;
    struct run *shared; /* the runs under way that a like request may join */
    struct {
        uint64_t key;
        struct buf json;
    } kept[KEPT_RESULTS];
    size_t kept_count;
};

/** NULL if there is none of that name for that method. */
const struct report *report_named(struct str name, bool is_post);

/** Answers `request`, at once or when the command ends. */
void reports_answer(struct reports *reports, const struct report *report, struct evhttp_request *request,
                    struct json body);

/** Ends each replay that nobody waits for any more, as it would hold up the other reports. */
void reports_drop_abandoned(struct reports *reports);

/** Ends what is running. */
void reports_close(struct reports *reports);

#endif
