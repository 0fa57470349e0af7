#include "base/embedded.h"

#include <stdlib.h>

static const struct embedded_file *find(const char *path) {
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (same_text(file->path, path))
            return file;
    }
    abort();
}

struct str embedded_file(const char *path) {
    return find(path)->bytes;
}

uint64_t embedded_digest(const char *path) {
    return find(path)->digest;
}
