#include "history/transcript.h"

#include "base/file.h"
#include "history/compressed.h"

#include <fcntl.h>
#include <unistd.h>

/* A conversation whose last words lie further back than this is treated as having none. */
enum { RECALL_BYTES = 16 * MIB };

/* Records come newest first, so the first of each kind is the one that counts. */
static void recall_record(struct arena *arena, const struct history_format *format,
                          const struct record *record, struct recollection *past) {
    /* Messages that a compaction kept are written again, with no usage. */
    bool billed = record->kind == RECORD_RESPONSE && usage_prompt_tokens(&record->usage);
    int64_t at = record->at ? record->at : 1;
    if (!past->model_at && (billed || str_is(record->command, "/model"))) {
        past->model = arena_copy(arena, billed ? record->model : record->detail);
        past->model_at = at;
    }
    if (!past->cache.used_at && record->kind == RECORD_COMPACTION)
        cache_note_compaction(&past->cache, at);
    if (!past->cache.used_at && billed)
        cache_note_response(&past->cache, arena_copy(arena, record->model), &record->usage, at);
    if (!past->answered_at && billed) {
        past->prompt_tokens = usage_prompt_tokens(&record->usage);
        past->answered_at = at;
    }
    if (!past->last_reply.len && record->kind == RECORD_RESPONSE)
        past->last_reply = str_from(arena_copy(arena, format->text(arena, record)));
}

struct recollection transcript_recall(struct arena *arena, const struct history_format *format,
                                      const char *path) {
    struct recollection past = {0};
    struct file_reading file = {.path = or_else(path, "")};
    struct str bytes;
    struct error absent;
    file_map(file.path, &bytes, &absent);
    for (size_t end = bytes.len;
         end > 0 && bytes.len - end < RECALL_BYTES && !(past.answered_at && past.last_reply.len);) {
        size_t start = end - 1;
        while (start > 0 && bytes.ptr[start - 1] != '\n')
            start--;
        struct record record;
        if (history_read_line(format, &file, str_without_bom(str_slice(bytes, start, end)), &record) &&
            !record.thread.agent.len)
            recall_record(arena, format, &record, &past);
        end = start;
    }
    arena_free(&file.arena);
    file_unmap(bytes);
    return past;
}

static struct str line_at(struct line_reader *lines, int64_t offset) {
    uint64_t ahead = (uint64_t)offset;
    if (!compressed_attach(lines) && lseek(lines->fd, (off_t)offset, SEEK_SET) >= 0)
        ahead = 0;
    struct str line;
    struct error ignored;
    for (int got; (got = line_reader_next(lines, &line, &ignored)) != 0 && !lines->broken;) {
        if (got > 0 && lines->line_offset >= ahead)
            return line;
    }
    return (struct str){0};
}

struct str transcript_prompt(struct arena *arena, const struct history_format *format, const char *path,
                             int64_t locator, uint64_t key) {
    if (format->prompt_in_database)
        return format->prompt_in_database(arena, path, locator, key);
    struct line_reader lines = {
        .fd = open(path, O_RDONLY | O_CLOEXEC), .name = path, .limit = HISTORY_LINE_LIMIT};
    if (lines.fd < 0)
        return (struct str){0};
    struct file_reading file = {.path = path};
    struct record record;
    struct str text = {0};
    if (history_read_line(format, &file, line_at(&lines, locator), &record) && record.kind == RECORD_PROMPT &&
        ((record.key ^ key) & ~format->key_bits_from_memory) == 0)
        text = str_from(arena_copy(arena, format->text(&file.arena, &record)));
    arena_free(&file.arena);
    line_reader_free(&lines);
    close(lines.fd);
    return text;
}
