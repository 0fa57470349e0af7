#include "history/transcript.h"

#include "base/file.h"

/* A conversation whose last words lie further back than this is treated as having none. */
enum { RECALL_BYTES = 16 * MIB };

int transcript_open(struct transcript *transcript, const struct transcript_format *format, const char *path,
                    struct error *err) {
    *transcript = (struct transcript){.format = format};
    return file_map(path, &transcript->bytes, err);
}

void transcript_close(struct transcript *transcript) {
    file_unmap(transcript->bytes);
    arena_free(&transcript->scratch);
}

static void read_line(struct transcript *transcript, struct str line, struct record *record) {
    *record = (struct record){0};
    arena_free(&transcript->scratch);
    line = str_trim(str_without_bom(line));
    struct json value;
    struct error ignored;
    if (line.len <= HISTORY_LINE_LIMIT && json_parse(line, &value, &ignored) == 0)
        transcript->format->read_line(&transcript->scratch, value, record);
    else if (line.len)
        transcript->damaged_lines++;
}

bool transcript_next(struct transcript *transcript, struct record *record) {
    struct str rest = str_skip(transcript->bytes, transcript->offset);
    size_t len = str_find(rest, STR("\n"));
    if (len == rest.len)
        return false;
    transcript->offset += len + 1;
    read_line(transcript, str_slice(rest, 0, len), record);
    return true;
}

bool transcript_previous(struct transcript *transcript, struct record *record) {
    size_t end = transcript->offset;
    if (end == 0)
        return false;
    size_t start = end - 1;
    while (start > 0 && transcript->bytes.ptr[start - 1] != '\n')
        start--;
    transcript->offset = start;
    read_line(transcript, str_slice(transcript->bytes, start, end), record);
    return true;
}

/* Records come newest first, so the first of each kind is the one that counts. */
static void recall_record(struct arena *arena, const struct transcript_format *format,
                          const struct record *record, struct recollection *past) {
    /* Messages that a compaction kept are written again, with no usage. */
    bool billed = record->kind == RECORD_RESPONSE && usage_prompt_tokens(&record->usage);
    int64_t at = record->at ? record->at : 1;
    if (!past->model_at && (billed || record->kind == RECORD_MODEL_CHANGE)) {
        past->model = arena_copy(arena, str_from(record->model));
        past->model_at = at;
    }
    if (!past->cache.used_at && record->kind == RECORD_COMPACTION)
        cache_note_compaction(&past->cache, at);
    if (!past->cache.used_at && billed)
        cache_note_response(&past->cache, arena_copy(arena, str_from(record->model)), &record->usage, at);
    if (!past->answered_at && billed) {
        past->prompt_tokens = usage_prompt_tokens(&record->usage);
        past->answered_at = at;
    }
    if (!past->last_reply.len && record->kind == RECORD_RESPONSE)
        past->last_reply = format->visible_text(arena, record);
}

struct recollection transcript_recall(struct arena *arena, const struct transcript_format *format,
                                      const char *path) {
    struct recollection past = {0};
    struct transcript transcript;
    struct error ignored;
    transcript_open(&transcript, format, or_else(path, ""), &ignored);
    transcript.offset = transcript.bytes.len;
    struct record record;
    while (!(past.answered_at && past.last_reply.len) &&
           transcript.bytes.len - transcript.offset < RECALL_BYTES &&
           transcript_previous(&transcript, &record)) {
        if (!record.in_subagent)
            recall_record(arena, format, &record, &past);
    }
    transcript_close(&transcript);
    return past;
}
