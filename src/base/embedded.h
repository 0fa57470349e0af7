#ifndef FAREBOX_BASE_EMBEDDED_H
#define FAREBOX_BASE_EMBEDDED_H

#include "base/str.h"

/** A file of the source tree that is compiled into the program (cmake/embed.cmake). */
struct embedded_file {
    const char *path;
    struct str bytes;
    uint64_t digest;
};

/** Ends with a NULL path. */
extern const struct embedded_file embedded_files[];

/** `path` must be among them. The bytes are aligned to 8. */
struct str embedded_file(const char *path);

/** A hash of the same bytes, taken when the program was built. */
uint64_t embedded_digest(const char *path);

#endif
