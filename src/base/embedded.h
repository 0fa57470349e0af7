#ifndef FAREBOX_BASE_EMBEDDED_H
#define FAREBOX_BASE_EMBEDDED_H

#include "base/str.h"

/** A file of the source tree that is compiled into the program (cmake/embed.cmake). */
struct embedded_file {
    const char *path;
    struct str bytes;
};

/** Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

/** `path` must be among them. */
struct str embedded_file(const char *path);

#endif
