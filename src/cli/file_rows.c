#include "cli/file_rows.h"

#include <inttypes.h>
#include <string.h>

/* The adapter's folder; empty for any other path. */
static struct str adapter_of(struct str path) {
    static const char *const folders[] = {"/skills/farebox/", "/extensions/farebox/", "/plugins/farebox/"};
    for (size_t i = 0; i < COUNT(folders); i++) {
        size_t at = str_find(path, str_from(folders[i]));
        if (at < path.len)
            return str_slice(path, 0, at + strlen(folders[i]));
    }
    return (struct str){0};
}

void file_rows_fold(struct file_rows *rows, struct view *row, struct view *cell) {
    struct str folder = adapter_of(str_from(cell->text));
    if (!folder.len || !str_equal(folder, rows->folder)) {
        *rows = (struct file_rows){cell, folder, 1};
        return;
    }
    row->hidden |= ON_SCREEN;
    rows->cell->text = arena_printf(cell->arena, "%.*s (%" PRId64 " files)", STR_ARG(folder), ++rows->count);
}
