#ifndef FAREBOX_CLI_FILE_ROWS_H
#define FAREBOX_CLI_FILE_ROWS_H

#include "host/install.h"
#include "view/view.h"

/** An adapter has dozens of files, which a screen shows as one row. It starts zeroed. */
struct file_rows {
    struct view *cell;
    const char *folder;
    int64_t count;
};

/** Takes `row` off the screen if `item`, whose path is in `cell`, is in the same adapter as the last. */
void file_rows_fold(struct file_rows *rows, const struct installation *plan, const struct item *item,
                    struct view *row, struct view *cell);

#endif
