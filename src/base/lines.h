#ifndef FAREBOX_BASE_LINES_H
#define FAREBOX_BASE_LINES_H

#include "base/buf.h"
#include "base/error.h"

#include <sys/types.h>

/** Stands between a line_reader and its file. `read` returns 0 at the end, or -1 with `err` set. */
struct line_decoder {
    ssize_t (*read)(struct line_decoder *decoder, char *bytes, size_t size, struct error *err);
    void (*free)(struct line_decoder *decoder);
};

/** Reads lines from a pipe or file as they come. Set `fd`, `name` and `limit`, and zero the rest. */
struct line_reader {
    int fd;
    const char *name;
    size_t limit;
    struct line_decoder *decoder; /* may be set too; it is freed with the reader */
    uint64_t until;               /* so may this: no line that starts at or after it is read */
    size_t number;                /* of the line last returned, from 1 */
    uint64_t line_offset;         /* where that line starts, and what follows it, from where reading began */
    uint64_t offset;
    bool broken;     /* reading failed */
    bool unfinished; /* that line has no line break after it */
    struct buf pending;
    size_t start;
    bool discarding; /* up to the next line break */
    bool ended;
};

/**
 * Returns 1 with a line that lasts until the next call, or 0 at the end. Blank lines and a byte-order
 * mark are passed over. A line over the limit gives -1 at once; the next call goes on after it.
 */
int line_reader_next(struct line_reader *reader, struct str *line, struct error *err);
void line_reader_free(struct line_reader *reader);

/** Without a byte-order mark, and with each CRLF or lone CR as LF. It may be `text` itself. */
struct str lines_normalised(struct arena *arena, struct str text);

#endif
