#ifndef FAREBOX_BASE_TOML_H
#define FAREBOX_BASE_TOML_H

#include "base/buf.h"

/* Reads TOML as a flat list of values. It checks nothing, and stops where it cannot go on. */

#define TOML_DOT "\n"

/** Each item of a list is an entry with the list's key. */
struct toml_entry {
    const char *key;   /* the whole path, with TOML_DOT between its parts */
    const char *value; /* a one-line string's text, or any other value as it is spelled */
    size_t table;      /* the same for the entries of one table, which tells a list's tables apart */
};

struct toml {
    const struct toml_entry *each;
    size_t count;
};

/** A file that cannot be read is empty. */
struct toml toml_read(struct arena *arena, const char *path);

/** The first value of `key`, or NULL. */
const char *toml_get(struct toml toml, const char *key);

#endif
