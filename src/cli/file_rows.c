#include "cli/file_rows.h"

#include <inttypes.h>

void file_rows_fold(struct file_rows *rows, const struct installation *plan, const struct item *item,
                    struct view *row, struct view *cell) {
    const char *folder = installation_adapter_of(plan, item->path);
    if (!folder || folder != rows->folder) {
        *rows = (struct file_rows){cell, folder, 1};
        return;
    }
    row->hidden |= ON_SCREEN;
    rows->cell->text = arena_printf(cell->arena, "%s/ (%" PRId64 " files)",
                                    paths_shorten(cell->arena, plan->paths, folder), ++rows->count);
}
