#ifndef FAREBOX_EXPORT_CURSOR_H
#define FAREBOX_EXPORT_CURSOR_H

#include "ledger/feed.h"
#include "settings/paths.h"

/** How much of the ledger a destination has. */
struct position {
    int64_t epoch;
    struct feed_place places[FEED_KINDS];
};

/** Bytes that were about to be appended to a file, and may be there in whole, in part or not at all. */
struct pending_append {
    int64_t from;
    int64_t length; /* 0 if nothing is pending */
    int64_t inode;
    int64_t hash;
    struct position after;
};

/** A destination's memory. One process at a time has it open. */
struct cursor {
    const char *name;
    const char *path;
    int lock;
    struct position position;
    struct pending_append pending;
    int64_t not_before; /* a collector has asked to be left alone until then */
};

/** Waits a while for another export to the same destination. `name` is any text. */
int cursor_open(struct cursor *cursor, struct arena *arena, const struct paths *paths, const char *name,
                struct error *err);
/** A cursor that fails to load is left at the start. */
int cursor_load(struct cursor *cursor, struct error *err);
/** It is on the disk when this returns. */
int cursor_save(struct cursor *cursor, struct error *err);
void cursor_close(struct cursor *cursor);

#endif
