#include "history/transcript.h"

#include "base/file.h"
#include "history/compressed.h"
#include "money/price.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

/* A conversation whose last words lie further back than this is treated as having none. */
enum { RECALL_BYTES = 16 * MIB, GLANCE_BYTES = MIB / 2 };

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
    /* A response that only read the cache does not show its lifetime. */
    if (!past->cache.lifetime_ms && billed)
        past->cache.lifetime_ms = usage_cache_lifetime_ms(&record->usage);
    if (!past->answered_at && billed) {
        past->prompt_tokens = usage_prompt_tokens(&record->usage);
        past->answered_at = at;
    }
    if (!past->last_reply.len && record->kind == RECORD_RESPONSE)
        past->last_reply = str_from(arena_copy(arena, format->text(arena, record)));
}

/* The conversation's own records, newest first, from at most `reach` bytes. */
struct tail {
    const struct history_format *format;
    size_t reach;
    struct file_reading file;
    struct str bytes;
    size_t end;
};

static void tail_open(struct tail *tail, const struct history_format *format, const char *path,
                      size_t reach) {
    struct error absent;
    *tail = (struct tail){format, reach, .file.path = or_else(path, "")};
    if (format->read_line) /* a database has no end to read */
        file_map(tail->file.path, &tail->bytes, &absent);
    tail->end = tail->bytes.len;
}

static bool tail_next(struct tail *tail, struct record *record) {
    size_t floor = tail->bytes.len > tail->reach ? tail->bytes.len - tail->reach : 0;
    while (tail->end > floor) {
        size_t start = tail->end - 1;
        while (start > floor && tail->bytes.ptr[start - 1] != '\n')
            start--;
        struct str line = str_without_bom(str_slice(tail->bytes, start, tail->end));
        tail->end = start;
        if (history_read_line(tail->format, &tail->file, line, record) && !record->thread.agent.len)
            return true;
    }
    return false;
}

static void tail_close(struct tail *tail) {
    arena_free(&tail->file.arena);
    file_unmap(tail->bytes);
}

struct recollection transcript_recall(struct arena *arena, const struct history_format *format,
                                      const char *path) {
    if (format->recall)
        return format->recall(arena, path);
    struct recollection past = {0};
    struct tail tail;
    struct record record;
    for (tail_open(&tail, format, path, RECALL_BYTES);
         !(past.answered_at && past.last_reply.len) && tail_next(&tail, &record);)
        recall_record(arena, format, &record, &past);
    for (tail.reach = GLANCE_BYTES; !past.cache.lifetime_ms && tail_next(&tail, &record);)
        recall_record(arena, format, &record, &past);
    tail_close(&tail);
    return past;
}

struct cache transcript_cache(struct arena *arena, const struct history_format *format, const char *path) {
    struct recollection past = {0};
    struct tail tail;
    struct record record;
    for (tail_open(&tail, format, path, GLANCE_BYTES); !past.cache.lifetime_ms && tail_next(&tail, &record);)
        recall_record(arena, format, &record, &past);
    tail_close(&tail);
    return past.cache;
}

double transcript_turn_usd(const struct history_format *format, const char *path) {
    struct tail tail;
    struct record record = {0};
    uint64_t counted = 0;
    double usd = 0;
    for (tail_open(&tail, format, path, GLANCE_BYTES);
         tail_next(&tail, &record) && record.kind != RECORD_PROMPT;) {
        /* A response's last line has its final usage. */
        if (record.kind == RECORD_RESPONSE && record.key != counted) {
            counted = record.key;
            for (const struct record *each = &record; each; each = each->next)
                usd += price_request(arena_copy(&tail.file.arena, each->model), &each->usage);
        }
    }
    tail_close(&tail);
    return record.kind == RECORD_PROMPT ? usd : NAN;
}

size_t transcript_turn_offset(const struct history_format *format, const char *path) {
    struct tail tail;
    struct record record;
    tail_open(&tail, format, path, RECALL_BYTES);
    while (tail_next(&tail, &record) && record.kind != RECORD_PROMPT)
        ;
    tail_close(&tail);
    return tail.end;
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
