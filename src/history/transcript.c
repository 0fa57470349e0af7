#include "history/transcript.h"

#include "base/file.h"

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

struct str transcript_prompt(struct arena *arena, const struct history_format *format, const char *path,
                             int64_t locator, uint64_t key) {
    if (format->prompt_in_database)
        return format->prompt_in_database(arena, path, locator, key);
    struct file_reading file = {.path = path};
    struct str bytes;
    struct error absent;
    file_map(path, &bytes, &absent);
    struct str rest = str_without_bom(str_skip(bytes, (size_t)locator));
    struct record record;
    struct str text = {0};
    if (history_read_line(format, &file, str_cut(&rest, '\n'), &record) && record.kind == RECORD_PROMPT &&
        record.key == key)
        text = str_from(arena_copy(arena, format->text(&file.arena, &record)));
    arena_free(&file.arena);
    file_unmap(bytes);
    return text;
}
