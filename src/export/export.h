#ifndef FAREBOX_EXPORT_EXPORT_H
#define FAREBOX_EXPORT_EXPORT_H

#include "export/cursor.h"
#include "export/record.h"

/*
 * ledger/feed.h gives the rows, identity.h their ids and record.h their fields. They go in batches to a
 * destination of files.h or collector.h, whose cursor.h says where to go on from.
 */

struct destination {
    record_writer *write;
    size_t batch_bytes; /* a batch ends soon after this many */
    /** Delivers a batch. If it has a cursor, it moves that to `after` once the batch is safe. */
    int (*deliver)(struct destination *destination, struct str batch, const struct position *after,
                   struct error *err);
    /** After the last batch. May be unset. */
    int (*finish)(struct destination *destination, struct error *err);
    /** After success or failure. May be unset. */
    void (*close)(struct destination *destination);
    struct cursor *cursor; /* NULL to export everything */
};

struct export {
    struct arena *arena;
    const struct paths *paths;
    bool wanted[FEED_KINDS];
    const char *user;
    const char *team;
    bool names_repositories;
    int64_t delivered[FEED_KINDS]; /* records; set also after a failure */
};

int export_run(struct export *export, struct ledger *ledger, struct destination *destination,
               struct error *err);

#endif
