#include "replay/recording.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/map.h"
#include "base/pipeline.h"
#include "history/sources.h"

#include <fcntl.h>
#include <unistd.h>

struct sighting {
    struct happening *happening;
    uint64_t session;
    uint64_t agent; /* 0 for the conversation itself */
};

struct recorded_file {
    const struct source *source;
    struct arena arena;
    struct buf sightings;
    int64_t damaged_lines;
    struct buf reply;
    enum tool_outcome outcome; /* of the calls since the last response */
};

static struct start *start_of(struct recorded_file *file, struct file_reading *reading,
                              const struct record *record, struct str reply) {
    struct arena *arena = &file->arena;
    struct start *start = ARENA_NEW(arena, struct start, 1);
    *start = (struct start){arena_copy(arena, record->id), .plan_mode = record->plan_mode};
    start->subject.is_brief = record->thread.agent.len > 0;
    if (record->kind == RECORD_PROMPT || record->thread.agent.len)
        start->subject.text =
            str_from(arena_copy(arena, file->source->format->text(&reading->arena, record)));
    if (record->kind == RECORD_PROMPT)
        start->subject.previous_reply = str_from(arena_copy(arena, reply));
    return start;
}

static void take(struct recorded_file *file, struct file_reading *reading, const struct record *record) {
    struct buf *reply = &file->reply;
    if (record->outcome > file->outcome)
        file->outcome = record->outcome;
    bool starts = record->kind == RECORD_PROMPT || record->kind == RECORD_WAKING;
    if (record->thread.mixed || !(starts || record->kind == RECORD_RESPONSE))
        return;
    struct str text = starts || record->thread.agent.len
                          ? (struct str){0}
                          : file->source->format->text(&reading->arena, record);
    if (text.len) {
        buf_truncate(reply, 0);
        buf_add(reply, str_tail(text, JUDGED_REPLY_CHARACTERS));
    }
    if (!starts && !usage_prompt_tokens(&record->usage))
        return;
    struct happening *happening = ARENA_NEW(&file->arena, struct happening, 1);
    *happening = (struct happening){record->kind,
                                    record->key,
                                    record->at,
                                    arena_copy(&file->arena, record->model),
                                    record->usage,
                                    file->source->path,
                                    record->locator,
                                    file->outcome == TOOLS_FAILED,
                                    .start = starts ? start_of(file, reading, record, buf_str(reply)) : NULL};
    file->outcome = TOOLS_UNSEEN;
    BUF_PUSH(&file->sightings, struct sighting, happening, str_mix(0, record->thread.session),
             record->thread.agent.len ? str_mix(0, record->thread.agent) : 0);
}

static void read_file(void *files, size_t index) {
    struct recorded_file *file = &((struct recorded_file *)files)[index];
    struct file_reading reading = {.path = file->source->path};
    struct line_reader lines = {
        .fd = open(reading.path, O_RDONLY | O_CLOEXEC), .name = reading.path, .limit = HISTORY_LINE_LIMIT};
    struct str line;
    struct error counted;
    for (int got; (got = line_reader_next(&lines, &line, &counted)) != 0;) {
        struct record record;
        bool whole = got > 0 && history_read_line(file->source->format, &reading, line, &record);
        record.locator = (int64_t)lines.line_offset;
        if (whole)
            take(file, &reading, &record);
        file->damaged_lines += !whole && !lines.unfinished;
    }
    buf_free(&file->reply);
    line_reader_free(&lines);
    arena_free(&reading.arena);
    if (lines.fd >= 0)
        close(lines.fd);
}

struct gathering {
    struct arena *arena;
    struct map seen;
    struct map strands;
    struct buf conversations;
};

static struct strand *strand_for(struct gathering *g, uint64_t session, uint64_t agent) {
    struct strand *main = map_get(&g->strands, session);
    if (!main) {
        struct recorded_conversation *conversation = ARENA_NEW(g->arena, struct recorded_conversation, 1);
        BUF_PUSH(&g->conversations, void *, conversation);
        map_put(&g->strands, session, main = &conversation->main);
    }
    struct strand *strand = map_get(&g->strands, session ^ agent);
    if (!strand) {
        map_put(&g->strands, session ^ agent, strand = ARENA_NEW(g->arena, struct strand, 1));
        *strand = (struct strand){true, .next = main->next};
        main->next = strand;
    }
    return strand;
}

static void gather(struct gathering *g, const struct sighting *sighting) {
    struct happening *happening = sighting->happening;
    struct happening *earlier = map_get(&g->seen, happening->key);
    if (earlier) {
        usage_take_largest(&earlier->usage, &happening->usage);
        return;
    }
    map_put(&g->seen, happening->key, happening);
    struct strand *strand = strand_for(g, sighting->session, sighting->agent);
    *(strand->last ? &strand->last->next : &strand->first) = happening;
    strand->last = happening;
}

struct recording recording_read(struct arena *arena, const struct history_format *format, const char *home,
                                int64_t since) {
    struct history_search search = {.arena = arena, .format = format};
    format->find(&search, arena, home);
    sources_sort(&search);
    const struct source *sources = BUF_ITEMS(&search.sources, struct source);
    size_t found = BUF_COUNT(&search.sources, struct source);
    struct recording recording = {.files = ARENA_NEW(arena, struct recorded_file, found)};
    for (size_t i = 0; i < found; i++) {
        if (sources[i].modified_ns / 1000000 >= since)
            recording.files[recording.file_count++].source = &sources[i];
    }
    struct gathering gathering = {.arena = arena};
    struct pipeline *pipeline = pipeline_start(read_file, recording.files, recording.file_count);
    for (size_t i = 0; i < recording.file_count; i++) {
        struct recorded_file *file = &recording.files[i];
        pipeline_wait(pipeline, i, 0);
        for (size_t j = 0; j < BUF_COUNT(&file->sightings, struct sighting); j++)
            gather(&gathering, &BUF_ITEMS(&file->sightings, struct sighting)[j]);
        buf_free(&file->sightings);
        recording.damaged_lines += file->damaged_lines;
    }
    pipeline_stop(pipeline);
    recording.count = BUF_COUNT(&gathering.conversations, void *);
    recording.conversations = (struct recorded_conversation **)buf_finish(&gathering.conversations, arena);
    map_free(&gathering.seen);
    map_free(&gathering.strands);
    buf_free(&search.sources);
    return recording;
}

void recording_free(struct recording *recording) {
    for (size_t i = 0; i < recording->file_count; i++)
        arena_free(&recording->files[i].arena);
}
