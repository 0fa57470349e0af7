#include "base/embedded.h"

#include <stdlib.h>

struct str embedded_file(const char *path) {
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (same_text(file->path, path))
            return file->bytes;
    }
    abort();
}
