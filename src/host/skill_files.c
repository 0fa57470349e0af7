#include "host/skill_files.h"

#include "base/file.h"
#include "base/lines.h"

#include <stdlib.h>
#include <string.h>

bool skill_files_open(struct skill_files *files, const char *path, struct str *markdown) {
    enum { OPENING_BYTES = 16 * 1024 };
    struct str opening;
    struct error unreadable;
    arena_reset(&files->scratch);
    if (file_read_start(&files->scratch, path, OPENING_BYTES, &opening, &unreadable) < 0)
        return false;
    *markdown = lines_normalised(&files->scratch, opening);
    return true;
}

void skill_files_add(struct skill_files *files, const char *name, struct str description) {
    uint64_t key = str_hash(str_from(name));
    if (description.len && !map_get(&files->names, key))
        BUF_PUSH(&files->found, struct roster_entry, str_from(name),
                 str_from(arena_copy(files->arena, description)));
    map_put(&files->names, key, files);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct roster_entry *)a)->name.ptr, ((const struct roster_entry *)b)->name.ptr);
}

struct skills skill_files_finish(struct skill_files *files) {
    size_t count = BUF_COUNT(&files->found, struct roster_entry);
    if (count)
        qsort(files->found.ptr, count, sizeof(struct roster_entry), by_name);
    map_free(&files->names);
    arena_free(&files->scratch);
    return (struct skills){buf_finish_items(&files->found, files->arena), count};
}
