#include "history/survey.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/map.h"
#include "base/pipeline.h"
#include "history/sources.h"
#include "ledger/extensions.h"
#include "money/price.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRANSACTION_MS = 50, SLOW_FILE_MS = 2 };

/** What is new in one transcript. */
struct visit {
    const struct extension_host *host;
    const struct source *source;
    struct survey_entry entry;
    bool is_new;
    struct arena arena;
    struct sightings sightings;
    const char *failure;
};

/* What is loaded stands near the start of a request, so it is read from the cache if anything is. */
static double token_usd(const struct line_context *line) {
    struct usage token = {0};
    if (line->usage.cache_read)
        token.cache_read = 1;
    else if (line->usage.write_1h)
        token.write_1h = 1;
    else if (line->usage.write_5m)
        token.write_5m = 1;
    else
        token.input = line->usage.input > 0;
    double usd = price_request(line->model, &token);
    return isnan(usd) ? 0 : usd;
}

static void note_line(struct visit *v, const struct line_context *line) {
    struct survey_entry *entry = &v->entry;
    /* The folder follows the agent's `cd`, but what is loaded stays that of the first. */
    if (!entry->repository && str_starts_with(line->folder, "/"))
        entry->repository = extension_repository(&v->arena, arena_copy(&v->arena, line->folder));
    if (line->session.len && !str_is(line->session, or_else(entry->session, "")))
        entry->session = arena_copy(&v->arena, line->session);
    if (line->response && line->response != entry->last_response && !line->in_agent) {
        entry->last_response = line->response;
        entry->last_at = v->sightings.at;
        entry->token_usd += token_usd(line);
    }
}

static int read_lines(struct visit *v, int fd, struct error *err) {
    struct survey_entry *entry = &v->entry;
    if (entry->read_to > v->source->size ||
        entry->fingerprint != batch_fingerprint(v->source, fd, entry->read_to))
        *entry = (struct survey_entry){.id = entry->id};
    uint64_t from = entry->read_to;
    if (lseek(fd, (off_t)from, SEEK_SET) < 0)
        return fail_errno(err, "read", v->source->path);
    v->sightings = (struct sightings){&v->arena, .at = v->source->modified_ns / 1000000};
    struct line_reader lines = {.fd = fd, .name = v->source->path, .limit = HISTORY_LINE_LIMIT};
    struct arena scratch = {0};
    struct str line;
    for (int got; !lines.broken && (got = line_reader_next(&lines, &line, err)) != 0; arena_reset(&scratch)) {
        if (got < 0)
            continue;
        struct line_context context = v->host->sight_line(&v->sightings, &scratch, line);
        note_line(v, &context);
        entry->read_to = from + (lines.unfinished ? lines.line_offset : lines.offset);
    }
    entry->signature = v->source->signature;
    entry->fingerprint = batch_fingerprint(v->source, fd, entry->read_to);
    int status = lines.broken ? -1 : 0;
    arena_free(&scratch);
    line_reader_free(&lines);
    return status;
}

static void read_file(void *visits, size_t index) {
    struct visit *v = &((struct visit *)visits)[index];
    if (!v->is_new)
        return;
    struct error err;
    int fd = open(v->source->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0 ? errno != ENOENT && fail_errno(&err, "read", v->source->path) : read_lines(v, fd, &err) < 0)
        v->failure = arena_copy(&v->arena, str_from(err.message));
    if (fd >= 0)
        close(fd);
}

/* `homes` has the repository of each conversation so far, which its subagents share. */
static void write_visit(struct arena *arena, struct ledger *ledger, struct visit *v, struct map *homes) {
    struct survey_entry *entry = &v->entry;
    uint64_t conversation = str_hash(str_from(entry->session));
    const char *home = entry->session && !entry->last_at ? map_get(homes, conversation) : NULL;
    if (!home && entry->repository)
        map_put(homes, conversation, arena_copy(arena, str_from(entry->repository)));
    if (!v->is_new || v->failure)
        return;
    struct sightings_entry seen = {or_else(home, or_else(entry->repository, "?")),
                                   BUF_ITEMS(&v->sightings.all, struct sighting),
                                   BUF_COUNT(&v->sightings.all, struct sighting)};
    ledger_add_sightings(ledger, or_else(entry->session, v->source->path), &seen);
    ledger_save_survey(ledger, entry);
}

static void visit_free(struct visit *v) {
    buf_free(&v->sightings.all);
    arena_free(&v->arena);
}

static int write_all(struct arena *arena, struct ledger *ledger, struct visit *visits, size_t count,
                     struct error *err) {
    struct map homes = {0};
    const char *failure = NULL;
    size_t next = 0;
    int status = 0;
    struct pipeline *pipeline = pipeline_start(read_file, visits, count);
    while (next < count && status == 0) {
        usleep(PAUSE_FOR_OTHER_WRITERS_US);
        pipeline_wait(pipeline, next, 0);
        ledger_begin(ledger);
        int64_t commit_at = clock_now_ms() + TRANSACTION_MS;
        do {
            write_visit(arena, ledger, &visits[next], &homes);
            if (visits[next].failure)
                failure = arena_copy(arena, str_from(visits[next].failure));
            visit_free(&visits[next++]);
        } while (next < count && clock_now_ms() < commit_at && !ledger_is_awaited(ledger) &&
                 pipeline_wait(pipeline, next, clock_now_ms() + SLOW_FILE_MS));
        status = ledger_commit(ledger, err);
    }
    pipeline_stop(pipeline);
    for (; next < count; next++)
        visit_free(&visits[next]);
    map_free(&homes);
    return status == 0 && failure ? fail(err, "%s", failure) : status;
}

/* This puts a conversation's file before its folder. */
static int by_path(const void *left, const void *right) {
    return strcmp(((const struct visit *)left)->source->path, ((const struct visit *)right)->source->path);
}

int survey_history(struct arena *arena, struct ledger *ledger, const struct host *host, const char *home,
                   struct error *err) {
    struct history_search search = {.arena = arena, .format = host->history};
    host->history->find(&search, arena, home);
    const struct source *sources = BUF_ITEMS(&search.sources, struct source);
    struct visit *visits = ARENA_NEW(arena, struct visit, BUF_COUNT(&search.sources, struct source));
    size_t count = 0;
    ledger_begin_reading(ledger);
    for (size_t i = 0; i < BUF_COUNT(&search.sources, struct source); i++) {
        if (!str_ends_with(str_from(sources[i].path), ".jsonl"))
            continue;
        struct survey_entry entry = ledger_survey(arena, ledger, sources[i].path);
        visits[count++] = (struct visit){host->extensions, &sources[i], entry,
                                         .is_new = entry.signature != sources[i].signature};
    }
    qsort(visits, count, sizeof(*visits), by_path);
    int status = ledger_end_reading(ledger, err) < 0 ? -1 : write_all(arena, ledger, visits, count, err);
    buf_free(&search.sources);
    return status < 0
               ? -1
               : ledger_set_survey_times(ledger, (struct survey_times){.done_at = clock_now_ms()}, err);
}
