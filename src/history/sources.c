#include "history/sources.h"

#include "base/file.h"
#include "base/path.h"
#include "base/pipeline.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

enum { PIECE_BYTES = 8 * MIB };

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

/* The time of change is there for a rewrite that puts the old time of modification back. */
static uint64_t signature_of(uint64_t seed, const struct stat *file) {
    int64_t facts[] = {file->st_size, nanoseconds(file->st_mtim), nanoseconds(file->st_ctim),
                       (int64_t)file->st_ino};
    return str_mix(seed, (struct str){(const char *)facts, sizeof(facts)});
}

static bool add(void *context, const char *path, const struct stat *file) {
    struct history_search *search = context;
    if (search->wanted && !search->wanted(str_from(path)))
        return true;
    uint64_t signature = signature_of((uint64_t)search->format->version, file);
    /* A database's newest rows are in its log, which lies beside a link's target. */
    struct stat log;
    if (search->format->read_database &&
        stat(arena_printf(search->arena, "%s-wal", path_resolve(search->arena, ".", path)), &log) == 0 &&
        log.st_size > 0)
        signature = signature_of(signature, &log);
    BUF_PUSH(&search->sources, struct source, search->format, arena_copy(search->arena, str_from(path)),
             (uint64_t)file->st_size, nanoseconds(file->st_mtim), .signature = signature);
    return true;
}

/* Paths are stored, and must mean the same from another folder. */
static const char *absolute(struct arena *arena, const char *path) {
    char *here = path[0] == '/' ? NULL : getcwd(NULL, 0);
    path = here ? arena_printf(arena, "%s/%s", here, path) : path;
    free(here);
    return path;
}

/** The search of one subfolder, on a thread of its own. */
struct branch {
    const char *folder;
    int depth;
    struct arena arena;
    struct history_search search;
};

struct trunk {
    struct history_search *search;
    int depth;
    struct buf branches;
};

static bool add_entry(void *context, const char *path, const struct stat *status) {
    struct trunk *trunk = context;
    struct history_search *search = trunk->search;
    if (S_ISREG(status->st_mode))
        return add(search, path, status);
    if (trunk->depth > 0)
        BUF_PUSH(&trunk->branches, struct branch, arena_copy(search->arena, str_from(path)), trunk->depth - 1,
                 .search = {.format = search->format, .wanted = search->wanted});
    return true;
}

static void search_branch(void *branches, size_t index) {
    struct branch *branch = &((struct branch *)branches)[index];
    branch->search.arena = &branch->arena;
    file_walk(branch->folder, branch->depth, add, &branch->search);
}

static void take_branch(struct history_search *search, struct branch *branch) {
    struct source *sources = BUF_ITEMS(&branch->search.sources, struct source);
    for (size_t i = 0; i < BUF_COUNT(&branch->search.sources, struct source); i++)
        sources[i].path = arena_copy(search->arena, str_from(sources[i].path));
    buf_add(&search->sources, buf_str(&branch->search.sources));
    buf_free(&branch->search.sources);
    arena_free(&branch->arena);
}

/* Listing is most of a report that finds nothing new, so every core takes part. */
void history_search_folder(struct history_search *search, const char *folder, int depth,
                           bool (*wanted)(struct str path)) {
    search->wanted = wanted;
    struct trunk trunk = {search, .depth = depth};
    file_list(absolute(search->arena, folder), add_entry, &trunk);
    struct branch *branches = BUF_ITEMS(&trunk.branches, struct branch);
    size_t count = BUF_COUNT(&trunk.branches, struct branch);
    struct pipeline *pipeline = pipeline_start(search_branch, branches, count);
    for (size_t i = 0; i < count; i++) {
        pipeline_wait(pipeline, i, 0);
        take_branch(search, &branches[i]);
    }
    pipeline_stop(pipeline);
    buf_free(&trunk.branches);
}

void history_search_file(struct history_search *search, const char *path) {
    struct stat file;
    search->wanted = NULL;
    if (stat(path, &file) == 0 && S_ISREG(file.st_mode))
        add(search, absolute(search->arena, path), &file);
}

static bool has_only_grown(const struct source *source) {
    const struct source_entry *stored = &source->stored;
    if (source->format->read_database)
        return stored->fingerprint == (uint64_t)source->format->version;
    if (stored->read_to == 0 || source->size <= stored->read_to ||
        (stored->signature && source->size == stored->size))
        return false;
    int fd = open(source->path, O_RDONLY | O_CLOEXEC);
    bool same = fd >= 0 && batch_fingerprint(source, fd, stored->read_to) == stored->fingerprint;
    if (fd >= 0)
        close(fd);
    return same;
}

static void plan_source(struct arena *arena, struct ledger *ledger, struct source *source,
                        struct buf *batches) {
    if (has_only_grown(source)) {
        source->memory = ARENA_NEW(arena, struct file_memory, 1);
        ledger_source_memory(ledger, source->stored.id, source->memory->bytes, sizeof(source->memory->bytes));
    } else {
        source->stored = (struct source_entry){.id = source->stored.id};
    }
    const struct history_format *format = source->format;
    bool shared = format->lines_stand_alone && format->lines_stand_alone(str_from(source->path));
    uint64_t from = source->stored.read_to;
    for (bool first = true, last = false; !last; first = false) {
        last = !shared || source->size - from <= PIECE_BYTES;
        uint64_t to = last ? source->size : from + PIECE_BYTES;
        BUF_PUSH(batches, struct batch, source, from, to, first, .last = last);
        from = to;
    }
}

static int older_first(const void *left, const void *right) {
    const struct source *a = left;
    const struct source *b = right;
    if (a->modified_ns != b->modified_ns)
        return a->modified_ns < b->modified_ns ? -1 : 1;
    return strcmp(a->path, b->path);
}

void sources_sort(struct history_search *search) {
    if (search->sources.len)
        qsort(search->sources.ptr, BUF_COUNT(&search->sources, struct source), sizeof(struct source),
              older_first);
}

int sources_plan(struct history_search *search, struct ledger *ledger, struct buf *batches,
                 struct error *err) {
    struct source *sources = BUF_ITEMS(&search->sources, struct source);
    size_t count = BUF_COUNT(&search->sources, struct source);
    sources_sort(search);
    ledger_begin_reading(ledger);
    for (size_t i = 0; i < count; i++) {
        struct source *source = &sources[i];
        if (i > 0 && same_text(source->path, sources[i - 1].path))
            continue;
        source->stored = ledger_source(ledger, source->path);
        if (source->stored.signature != source->signature)
            plan_source(search->arena, ledger, source, batches);
    }
    return ledger_end_reading(ledger, err);
}
