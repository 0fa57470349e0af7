#ifndef FAREBOX_CLI_ROSTER_FILE_H
#define FAREBOX_CLI_ROSTER_FILE_H

#include "context/picking.h"

struct roster_file {
    const struct roster_entry *entries;
    size_t count;
};

/** Reads JSON lines of `name` and `description`, from a file or a pipe. An error names the line. */
int roster_file_read(struct arena *arena, const char *path, struct roster_file *file, struct error *err);

#endif
