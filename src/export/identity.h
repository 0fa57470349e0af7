#ifndef FAREBOX_EXPORT_IDENTITY_H
#define FAREBOX_EXPORT_IDENTITY_H

#include "base/map.h"
#include "ledger/feed.h"
#include "settings/paths.h"

/* Records' ids. What they are made from is kept outside the ledger, so that they outlive it. */

enum { NAME_DIGITS = 16 };

struct identity {
    struct arena *arena;
    char machine[NAME_DIGITS + 1]; /* random, so that it tells nothing of the machine */
    struct map aliases;
    char id[NAME_DIGITS + sizeof("-r-") + NAME_DIGITS];
};

/** Call identity_free even if it fails. */
int identity_load(struct identity *identity, struct arena *arena, const struct paths *paths,
                  const struct feed *feed, struct error *err);
void identity_free(struct identity *identity);

/** It lasts until the next call. */
struct str identity_of(struct identity *identity, const struct feed_row *row);

#endif
