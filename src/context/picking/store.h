#ifndef FAREBOX_CONTEXT_PICKING_STORE_H
#define FAREBOX_CONTEXT_PICKING_STORE_H

#include "context/picking/roster.h"

/* One mapped file keeps what is known of the entries of all recent rosters, by a hash of each one's text. */

struct store {
    const char *path;
    size_t count;
    const uint64_t *keys;
    const struct profile *profiles;
    const struct detail *details;
};

/** Empty if there is none, or it is damaged. It lasts as long as `arena`. */
struct store store_open(struct arena *arena, const struct paths *paths, const struct encoder *encoder);

/** Fills in each of `known` that is kept. A detail's counts have not been checked. */
void store_find(const struct store *store, struct known_entry *known, size_t count);

/** Replaces the file with those of `known` that have a detail, and then the newest of the others. */
void store_save(const struct store *store, const struct known_entry *known, size_t count);

#endif
