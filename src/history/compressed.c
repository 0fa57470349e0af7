#include "history/compressed.h"

#include "base/file.h"

#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#define ENDING ".zst"

struct unpacker {
    struct line_decoder decoder;
    const struct line_reader *reader;
    ZSTD_DStream *stream;
    ZSTD_inBuffer in;
    bool within_frame;
    char packed[64 * 1024];
};

static ssize_t unpack(struct line_decoder *decoder, char *bytes, size_t size, struct error *err) {
    struct unpacker *u = (struct unpacker *)decoder;
    const char *name = u->reader->name;
    ZSTD_outBuffer out = {.size = size};
    out.dst = bytes;
    while (out.pos == 0) {
        if (u->in.pos == u->in.size) {
            ssize_t got = read(u->reader->fd, u->packed, sizeof(u->packed));
            if (got < 0)
                return fail_errno(err, "read", name);
            if (got == 0 && !u->within_frame)
                return 0;
            u->in = (ZSTD_inBuffer){u->packed, (size_t)got, 0};
        }
        size_t left = ZSTD_decompressStream(u->stream, &out, &u->in);
        if (ZSTD_isError(left))
            return fail(err, "cannot unpack %s: %s", name, ZSTD_getErrorName(left));
        u->within_frame = left > 0;
        if (u->within_frame && u->in.size == 0 && out.pos == 0)
            return fail(err, "cannot unpack %s: it is cut short", name);
    }
    return (ssize_t)out.pos;
}

static void free_unpacker(struct line_decoder *decoder) {
    ZSTD_freeDStream(((struct unpacker *)decoder)->stream);
    free(decoder);
}

bool compressed_attach(struct line_reader *reader) {
    if (!str_ends_with(str_from(reader->name), ENDING))
        return false;
    struct unpacker *u = memory_resize(NULL, 1, sizeof(*u));
    *u = (struct unpacker){{unpack, free_unpacker}, reader, .stream = ZSTD_createDStream()};
    if (!u->stream)
        exit(memory_exhausted_status);
    reader->decoder = &u->decoder;
    return true;
}

bool compressed_or_plain_exists(struct arena *arena, const char *path) {
    return file_exists(path) || file_exists(arena_printf(arena, "%s" ENDING, path));
}
