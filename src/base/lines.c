#include "base/lines.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024 };

static int fill(struct line_reader *reader, struct error *err) {
    struct buf *pending = &reader->pending;
    if (reader->start == pending->len && pending->capacity > MIB) {
        buf_free(pending); /* a long-lived reader does not keep room for its longest line */
    } else if (reader->start) {
        memmove(pending->ptr, pending->ptr + reader->start, pending->len - reader->start);
        buf_truncate(pending, pending->len - reader->start);
    }
    reader->start = 0;
    char *room = buf_reserve(pending, READ_SIZE);
    struct line_decoder *decoder = reader->decoder;
    ssize_t got = decoder ? decoder->read(decoder, room, READ_SIZE, err) : read(reader->fd, room, READ_SIZE);
    if (got < 0 && !decoder && errno == EINTR)
        return 0;
    reader->ended = got <= 0;
    reader->broken = got < 0;
    if (got < 0)
        return decoder ? -1 : fail_errno(err, "read", reader->name);
    buf_advance(pending, (size_t)got);
    return 0;
}

int line_reader_next(struct line_reader *reader, struct str *line, struct error *err) {
    for (size_t searched = 0;;) {
        struct str rest = str_skip(buf_str(&reader->pending), reader->start);
        if ((rest.len == 0 && reader->ended) || (reader->until && reader->offset >= reader->until))
            return 0;
        size_t len = searched + str_find(str_skip(rest, searched), STR("\n"));
        bool whole = len < rest.len || reader->ended;
        if (!whole && len <= (reader->discarding ? 0 : reader->limit)) {
            searched = len;
            if (fill(reader, err) < 0)
                return -1;
            continue;
        }
        searched = 0;
        reader->unfinished = len == rest.len;
        reader->start += len + !reader->unfinished;
        reader->line_offset = reader->offset;
        reader->offset += len + !reader->unfinished;
        bool reported = reader->discarding;
        reader->discarding = !whole;
        if (reported)
            continue;
        reader->number++;
        if (len > reader->limit)
            return fail(err, "%s: line %zu is longer than the limit of %zu MiB", reader->name, reader->number,
                        reader->limit / MIB);
        *line = str_trim(str_without_bom(str_slice(rest, 0, len)));
        if (line->len)
            return 1;
    }
}

void line_reader_free(struct line_reader *reader) {
    if (reader->decoder)
        reader->decoder->free(reader->decoder);
    reader->decoder = NULL;
    buf_free(&reader->pending);
}

struct str lines_normalised(struct arena *arena, struct str text) {
    text = str_without_bom(text);
    if (!str_contains(text, "\r"))
        return text;
    struct buf clean = {0};
    while (text.len) {
        size_t end = str_find(text, STR("\r"));
        buf_add(&clean, str_slice(text, 0, end));
        if (end < text.len && !str_starts_with(str_skip(text, end), "\r\n"))
            buf_add_char(&clean, '\n');
        text = str_skip(text, end + 1);
    }
    return buf_finish_str(&clean, arena);
}
