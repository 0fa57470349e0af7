#ifndef FAREBOX_CONTEXT_PICKING_ROSTER_H
#define FAREBOX_CONTEXT_PICKING_ROSTER_H

#include "context/picking/topics.h"

/** The part of an entry's gist that every request is compared with. */
struct profile {
    struct direction whole;
    struct entry_topics topics;
    uint32_t name_terms;
    struct terms terms;
};

/** The rest, which is read only for the likeliest entries. */
struct detail {
    struct direction name;
    struct key_words key_words;
};

struct known_entry {
    uint64_t key;
    const struct profile *profile;
    const struct detail *detail; /* NULL while it is known by its words alone */
};

struct roster {
    struct encoder *encoder; /* NULL if there is no model */
    const struct roster_entry *entries;
    struct known_entry *known;
    size_t count;
};

#endif
