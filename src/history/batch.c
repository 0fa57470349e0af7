#include "history/batch.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/map.h"
#include "history/compressed.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct collector {
    struct batch *batch;
    uint64_t host;
    struct map names;   /* models and efforts, each copied once */
    struct map threads; /* already in the batch */
    int64_t newest_thread;
    int64_t last_at;
};

static const char *name_in_batch(struct collector *c, struct str name) {
    uint64_t key = str_mix(0, name);
    char *copy = map_get(&c->names, key);
    if (!copy)
        map_put(&c->names, key, copy = arena_copy(&c->batch->arena, name));
    return copy;
}

static int64_t thread_in_batch(struct collector *c, const struct thread_name *name) {
    struct arena *arena = &c->batch->arena;
    const char *host = c->batch->source->format->host;
    size_t count = BUF_COUNT(&c->batch->threads, struct thread_entry);
    const struct thread_entry *newest =
        count ? BUF_ITEMS(&c->batch->threads, struct thread_entry) + count - 1 : NULL;
    if (newest && str_is(name->session, newest->session) && str_is(name->agent, newest->agent))
        return c->newest_thread;
    int64_t id = ledger_thread_id(host, name->session, name->agent);
    if (!map_get(&c->threads, (uint64_t)id)) {
        map_put(&c->threads, (uint64_t)id, c);
        c->newest_thread = id;
        BUF_PUSH(&c->batch->threads, struct thread_entry, host, arena_copy(arena, name->session),
                 arena_copy(arena, name->agent), arena_copy(arena, name->folder),
                 arena_copy(arena, name->project), name->mixed);
    }
    return id;
}

/* The lines of one response are neighbours, so most repeats never reach the ledger. */
static bool merge_with_recent(struct batch *batch, int64_t key, const struct record *record) {
    enum { RECENT = 4 };
    struct request_entry *requests = BUF_ITEMS(&batch->requests, struct request_entry);
    size_t count = BUF_COUNT(&batch->requests, struct request_entry);
    for (size_t i = count; i > 0 && count - i < RECENT; i--) {
        struct request_entry *seen = &requests[i - 1];
        if (seen->key == key) {
            usage_take_largest(&seen->usage, &record->usage);
            seen->host_usd = record->host_usd > seen->host_usd ? record->host_usd : seen->host_usd;
            seen->at = record->at && record->at < seen->at ? record->at : seen->at;
            return true;
        }
    }
    return false;
}

static bool is_billed(const struct record *record) {
    const struct usage *usage = &record->usage;
    return usage_prompt_tokens(usage) || usage->output || usage->web_searches || record->host_usd > 0;
}

static struct request_entry request_in_batch(struct collector *c, int64_t key, const struct record *record) {
    return (struct request_entry){.key = key,
                                  .at = c->last_at,
                                  .thread = thread_in_batch(c, &record->thread),
                                  .model =
                                      name_in_batch(c, record->model.len ? record->model : STR("unknown")),
                                  .effort = name_in_batch(c, record->effort),
                                  .usage = record->usage,
                                  .host_usd = record->host_usd};
}

static void add_request(struct collector *c, int64_t key, const struct record *record) {
    if (merge_with_recent(c->batch, key, record))
        return;
    struct request_entry request = request_in_batch(c, key, record);
    buf_add(&c->batch->requests, (struct str){(const char *)&request, sizeof(request)});
}

static void take(void *collector, const struct record *record) {
    struct collector *c = collector;
    struct batch *batch = c->batch;
    if (record->kind == RECORD_OTHER || record->kind == RECORD_WAKING)
        return;
    /* The ledger gives a record to its earliest sighting, which must not be a copy. */
    c->last_at = record->at ? record->at + record->is_copy : c->last_at;
    int64_t key = (int64_t)(record->key ^ c->host);
    if (record->kind == RECORD_REFUSAL) {
        if (record->thread.agent.len && record->model.len)
            BUF_PUSH(&batch->refusals, struct refusal_entry, name_in_batch(c, record->model),
                     name_in_batch(c, record->detail), c->last_at);
    } else if (record->kind == RECORD_TOTAL) {
        BUF_PUSH(&batch->totals, struct total_entry, request_in_batch(c, key, record), *record->ceiling);
    } else if (record->kind != RECORD_RESPONSE) {
        BUF_PUSH(&batch->moments, struct moment_entry, key, c->last_at, thread_in_batch(c, &record->thread),
                 record->kind == RECORD_COMPACTION, name_in_batch(c, record->command), record->locator);
        if (is_billed(record)) {
            struct record summary = *record;
            summary.thread = side_calls_of(record->thread);
            add_request(c, key, &summary);
        }
    } else if (is_billed(record)) {
        add_request(c, key, record);
    }
}

uint64_t batch_fingerprint(const struct source *source, int fd, uint64_t length) {
    enum { SAMPLES = 5, SAMPLE_BYTES = 256 };
    struct stat file = {0};
    fstat(fd, &file);
    uint64_t hash = (uint64_t)file.st_ino + (uint64_t)source->format->version;
    char sample[SAMPLE_BYTES];
    size_t size = length < SAMPLE_BYTES ? (size_t)length : SAMPLE_BYTES;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        ssize_t got = pread(fd, sample, size, (off_t)((length - size) * i / (SAMPLES - 1)));
        hash = str_mix(hash, (struct str){sample, got > 0 ? (size_t)got : 0});
    }
    return hash;
}

static const char *excess_of(struct str line) {
    struct error err;
    bool too_deep =
        json_parse(line, &(struct json){0}, &err) < 0 && str_ends_with(str_from(err.message), JSON_TOO_DEEP);
    return too_deep ? "is " JSON_TOO_DEEP : NULL;
}

static int read_lines(struct collector *c, struct file_reading *file, int fd, struct error *err) {
    struct batch *batch = c->batch;
    /* A later piece starts a byte early, within a line that is not its own, if only at its break. */
    uint64_t base = batch->from - !batch->first;
    if (lseek(fd, (off_t)base, SEEK_SET) < 0)
        return fail_errno(err, "read", file->path);
    struct line_reader lines = {
        .fd = fd, .name = file->path, .limit = HISTORY_LINE_LIMIT, .discarding = !batch->first};
    bool compressed = compressed_attach(&lines);
    lines.until = compressed ? 0 : batch->to - base;
    struct str line;
    struct record record;
    int got = 0;
    batch->read_to = batch->first ? batch->from : 0;
    while ((got = line_reader_next(&lines, &line, err)) != 0 && !lines.broken) {
        if (got > 0 && base + lines.line_offset == 0 && str_is_utf16(line)) {
            error_set(err, "%s: " NOT_UTF8, file->path);
            lines.broken = true;
            break;
        }
        bool whole = got > 0 && history_read_line(batch->source->format, file, line, &record);
        if (got > 0 && !whole && lines.unfinished)
            break; /* it is still being written */
        batch->damaged_lines += !whole;
        if (!whole && !batch->excess)
            batch->excess = got < 0 ? "is longer than the limit of 256 MiB" : excess_of(line);
        batch->read_to = base + (got > 0 ? lines.offset : lines.line_offset);
        record.locator = (int64_t)(base + lines.line_offset);
        for (const struct record *each = &record; whole && each; each = each->next)
            take(c, each);
    }
    line_reader_free(&lines);
    if (compressed)
        batch->read_to = 0; /* there is no going on from the middle */
    batch->fingerprint = batch_fingerprint(batch->source, fd, batch->read_to);
    return lines.broken ? -1 : 0;
}

static int read_file(struct collector *c, struct file_reading *file, struct error *err) {
    int fd = open(file->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(err, "read", file->path);
    int status = read_lines(c, file, fd, err);
    close(fd);
    return status;
}

void batch_read(struct batch *batch) {
    const struct source *source = batch->source;
    const struct history_format *format = source->format;
    struct collector collector = {batch, ledger_key_mask(format->host),
                                  .last_at = source->modified_ns / 1000000};
    struct file_reading file = {.path = source->path, .damaged_rows = source->stored.damaged_lines};
    if (source->memory)
        file.memory = *source->memory;
    struct error err;
    if ((format->read_database ? format->read_database(&file, take, &collector, &err)
                               : read_file(&collector, &file, &err)) < 0)
        batch->failure = arena_copy(&batch->arena, str_from(err.message));
    if (format->read_database) {
        batch->fingerprint = (uint64_t)format->version;
        batch->damaged_lines = file.damaged_rows - source->stored.damaged_lines;
    }
    if (memcmp(&file.memory, &(struct file_memory){0}, sizeof(file.memory)) != 0)
        *(batch->memory = ARENA_NEW(&batch->arena, struct file_memory, 1)) = file.memory;
    arena_free(&file.arena);
    map_free(&collector.names);
    map_free(&collector.threads);
}

void batch_free(struct batch *batch) {
    arena_free(&batch->arena);
    buf_free(&batch->threads);
    buf_free(&batch->requests);
    buf_free(&batch->moments);
    buf_free(&batch->refusals);
    buf_free(&batch->totals);
}
