#include "history/import.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/pipeline.h"
#include "history/sources.h"
#include "ledger/quarters.h"

#include <unistd.h>

/*
 * A commit rewrites most of the index of responses, so transactions lengthen as the import goes on.
 * One ends at once for another writer, or for a file that is slow to read.
 */
enum { SHORTEST_TRANSACTION_MS = 80, LONGEST_TRANSACTION_MS = 1000, SLOW_FILE_MS = 30 };
enum { LAST_STRETCH_BYTES = 512 * MIB };

static int64_t time_to_commit(int64_t started_at) {
    int64_t now = clock_now_ms();
    int64_t length = SHORTEST_TRANSACTION_MS + (now - started_at) / 4;
    return now + (length < LONGEST_TRANSACTION_MS ? length : LONGEST_TRANSACTION_MS);
}

static void read_batch(void *batches, size_t index) {
    batch_read(&((struct batch *)batches)[index]);
}

static void note_trouble(struct import *import, const struct batch *batch) {
    import->newly_damaged |= batch->damaged_lines > 0;
    if (batch->excess && !import->first_excess)
        import->first_excess =
            arena_printf(import->arena, "a line of %s %s", batch->source->path, batch->excess);
    if (batch->failure && import->unreadable_files++ == 0)
        import->first_unreadable = arena_copy(import->arena, str_from(batch->failure));
    const struct refusal_entry *refusals = BUF_ITEMS(&batch->refusals, struct refusal_entry);
    for (size_t i = 0; import->refused && i < BUF_COUNT(&batch->refusals, struct refusal_entry); i++)
        import->refused(import->context, &refusals[i]);
}

static void write_batch(struct ledger *ledger, const struct batch *batch, bool by_hook) {
    struct source *source = batch->source;
    const struct thread_entry *threads = BUF_ITEMS(&batch->threads, struct thread_entry);
    const struct moment_entry *moments = BUF_ITEMS(&batch->moments, struct moment_entry);
    for (size_t i = 0; i < BUF_COUNT(&batch->threads, struct thread_entry); i++)
        ledger_add_thread(ledger, &threads[i]);
    for (size_t i = 0; i < BUF_COUNT(&batch->moments, struct moment_entry); i++)
        ledger_add_moment(ledger, source->stored.id, &moments[i]);
    ledger_add_found_requests(ledger, BUF_ITEMS(&batch->requests, struct request_entry),
                              BUF_COUNT(&batch->requests, struct request_entry), by_hook);
    ledger_add_totals(ledger, BUF_ITEMS(&batch->totals, struct total_entry),
                      BUF_COUNT(&batch->totals, struct total_entry));

    /* After a piece that failed, the file is read from there next time, whatever the later pieces held. */
    source->failed |= batch->failure != NULL;
    if (source->failed)
        return;
    struct source_entry *stored = &source->stored;
    if (batch->read_to >= stored->read_to) {
        stored->read_to = batch->read_to;
        stored->fingerprint = batch->fingerprint;
    }
    stored->damaged_lines += batch->damaged_lines;
    stored->size = source->size;
    stored->signature = batch->last ? source->signature : 0;
    struct str memory =
        batch->memory ? (struct str){batch->memory->bytes, sizeof(batch->memory->bytes)} : (struct str){0};
    ledger_save_source(ledger, source->format->host, source->path, stored, memory);
}

static int write_all(struct import *import, struct batch *batches, size_t count, bool by_hook,
                     struct error *err) {
    uint64_t all_bytes = 0;
    uint64_t done_bytes = 0;
    for (size_t i = 0; i < count; i++)
        all_bytes += batches[i].to - batches[i].from;
    int64_t started_at = clock_now_ms();
    size_t next = 0;
    int status = 0;
    struct pipeline *pipeline = pipeline_start(read_batch, batches, count);
    while (next < count && status == 0) {
        if (next > 0)
            usleep(PAUSE_FOR_OTHER_WRITERS_US);
        pipeline_wait(pipeline, next, 0);
        /* Shortening the log costs nothing only while there is plenty left to read meanwhile. */
        bool nears_end = next > 0 && all_bytes - done_bytes < LAST_STRETCH_BYTES;
        (nears_end ? ledger_begin_at_once : ledger_begin)(import->ledger);
        int64_t commit_at = time_to_commit(started_at);
        do {
            write_batch(import->ledger, &batches[next], by_hook && !import->resumed);
            note_trouble(import, &batches[next]);
            done_bytes += batches[next].to - batches[next].from;
            batch_free(&batches[next++]);
        } while (next < count && clock_now_ms() < commit_at && !ledger_is_awaited(import->ledger) &&
                 pipeline_wait(pipeline, next, clock_now_ms() + SLOW_FILE_MS));
        if (!by_hook)
            quarters_fold(import->ledger);
        status = ledger_commit(import->ledger, err);
        if (import->progress)
            import->progress(import->context, done_bytes, all_bytes);
    }
    pipeline_stop(pipeline);
    for (; next < count; next++)
        batch_free(&batches[next]);
    return status;
}

static int import_found(struct import *import, struct history_search *search, bool by_hook,
                        struct error *err) {
    struct buf batches = {0};
    import->files = (int64_t)BUF_COUNT(&search->sources, struct source);
    int status = sources_plan(search, import->ledger, &batches, err);
    if (status == 0 && batches.len)
        status = write_all(import, BUF_ITEMS(&batches, struct batch), BUF_COUNT(&batches, struct batch),
                           by_hook, err);
    const struct source *sources = BUF_ITEMS(&search->sources, struct source);
    for (int64_t i = 0; i < import->files; i++) {
        import->damaged_lines += sources[i].stored.damaged_lines;
        if (sources[i].stored.damaged_lines && !import->first_damaged)
            import->first_damaged = sources[i].path;
    }
    buf_free(&batches);
    buf_free(&search->sources);
    return status;
}

int import_history(struct import *import, const char *home, const char *host, struct error *err) {
    struct history_search search = {.arena = import->arena};
    for (const struct history_format *const *format = history_formats; *format; format++) {
        search.format = *format;
        if (!host || same_text(host, (*format)->host))
            (*format)->find(&search, import->arena, home);
    }
    return ledger_follow_prices(import->ledger, err) < 0 ? -1 : import_found(import, &search, false, err);
}

int import_conversation(struct import *import, const struct history_format *format, const char *transcript,
                        struct error *err) {
    struct history_search search = {.arena = import->arena, .format = format};
    format->find_conversation(&search, import->arena, transcript);
    return import_found(import, &search, true, err);
}
