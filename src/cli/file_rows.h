#ifndef FAREBOX_CLI_FILE_ROWS_H
#define FAREBOX_CLI_FILE_ROWS_H

#include "view/view.h"

/** An adapter has dozens of files, which a screen shows as one row. It starts zeroed. */
struct file_rows {
    struct view *cell;
    struct str folder;
    int64_t count;
};

/** Takes `row` off the screen if its path, in `cell`, is in the same adapter as the one before. */
void file_rows_fold(struct file_rows *rows, struct view *row, struct view *cell);

#endif
