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

struct recollection transcript_recall(struct arena *arena, const struct transcript_format *format, const char *path) {
    struct recollection past = {0};
    struct transcript transcript;
    struct error ignored;
    transcript_open(&transcript, format, or_else(path, ""), &ignored);
    transcript.offset = transcript.bytes.len;
    bool knows_cache = false;
    struct record record;
    while (!(knows_cache && past.last_reply.len) && transcript.bytes.len - transcript.offset < RECALL_BYTES &&
           transcript_previous(&transcript, &record)) {
        if (record.in_subagent)
            continue;
        if (!knows_cache && record.kind == RECORD_COMPACTION) {
            cache_note_compaction(&past.cache, record.at);
            knows_cache = true;
        }
        if (record.kind != RECORD_RESPONSE)
            continue;
        /* Messages that a compaction kept are written again, with no usage. */
        if (!knows_cache && usage_prompt_tokens(&record.usage)) {
            cache_note_response(&past.cache, arena_copy(arena, str_from(record.model)), &record.usage, record.at);
            past.host_version = arena_copy(arena, str_from(record.host_version));
            knows_cache = true;
        }
        if (!past.last_reply.len)
            past.last_reply = format->visible_text(arena, &record);
    }
    transcript_close(&transcript);
    return past;
}
