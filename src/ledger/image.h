#ifndef FAREBOX_LEDGER_IMAGE_H
#define FAREBOX_LEDGER_IMAGE_H

#include "base/buf.h"

/* An SQLite file and its write-ahead log as bytes (sqlite.org/fileformat.html), for where SQLite would
 * refuse the file or silently drop the log. */

enum { IMAGE_LOG_HEADER_BYTES = 32 };

/** Whether these bytes start with a sound header of a write-ahead log. */
bool image_is_log(struct str start);

size_t image_page_size(struct str sound);

/**
 * Fills `image` with `file`, the commits of `log` over it, and a header like that of the file `sound`.
 * Returns the user_version of its own header, or 0 if that is lost.
 */
size_t image_assemble(struct buf *image, struct str file, struct str log, struct str sound);

/** Copies one page of `sound`, counted from 1, to the same place. */
void image_take_page(struct buf *image, struct str sound, size_t page);

/** Makes the first page lead to all the pages of the schema that can be found. */
void image_gather_schema(struct buf *image, size_t page_size);

#endif
