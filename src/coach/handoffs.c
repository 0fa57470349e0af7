#include "coach/handoffs.h"

#include "base/calendar.h"
#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#endif

enum { AUTHOR_DIGITS = 8, NS_PER_MS = 1000000 };

static const char marker_suffix[] = ".closed";

/** What bears on the status of one handoff. */
struct evidence {
    struct handoff_mark last; /* MARK_WRITTEN if nothing has closed or reopened it */
    int64_t marker_at;
    uint32_t author;
};

struct survey {
    const struct shelf *shelf;
    struct buf found;
    struct map evidence; /* by id */
};

struct shelf shelf_open(struct arena *arena, const struct paths *paths, const struct host *host,
                        int64_t now) {
    const char *root = path_join(arena, path_resolve(arena, NULL, "."),
                                 arena_printf(arena, "%s/handoffs", host->folder(arena, paths)));
    return (struct shelf){arena, paths, root, now};
}

/* `place` is "REPOSITORY/NAME". */
static uint32_t id_of(struct str place) {
    return (uint32_t)str_mix(0, place);
}

static bool starts_with_author(const char *text) {
    return strspn(text, "0123456789abcdef") == AUTHOR_DIGITS;
}

/** What `author` is for a conversation: the eight digits that its id starts with, or else a hash. */
static uint32_t handoff_author(const char *session) {
    return starts_with_author(session) ? (uint32_t)strtoul(session, NULL, 16)
                                       : (uint32_t)str_hash(str_from(session));
}

/* In a name such as "2026-10-11-1432-ab12cd34.md". */
static uint32_t author_in(const char *name) {
    uint32_t author = 0;
    for (const char *dash = strchr(name, '-'); dash; dash = strchr(dash + 1, '-')) {
        if (name[0] >= '0' && name[0] <= '9' && starts_with_author(dash + 1) &&
            strchr("-.", dash[1 + AUTHOR_DIGITS]))
            author = handoff_author(dash + 1);
    }
    return author;
}

static struct evidence *evidence_on(struct survey *survey, uint32_t id) {
    struct evidence *evidence = map_get(&survey->evidence, id);
    if (!evidence)
        map_put(&survey->evidence, id, evidence = ARENA_NEW(survey->shelf->arena, struct evidence, 1));
    return evidence;
}

static bool note_file(void *context, const char *path, const struct stat *status) {
    struct survey *survey = context;
    struct arena *arena = survey->shelf->arena;
    int64_t at = (int64_t)status->st_mtim.tv_sec * SECOND_MS + status->st_mtim.tv_nsec / NS_PER_MS;
    struct str place = str_from(path + strlen(survey->shelf->root) + 1);
    bool is_marker = str_ends_with(place, marker_suffix);
    place.len -= is_marker ? strlen(marker_suffix) : 0;
    struct str name = place;
    struct str repository = str_cut(&name, '/');
    if (!str_ends_with(name, ".md") || str_starts_with(name, "."))
        return true;
    if (is_marker)
        evidence_on(survey, id_of(place))->marker_at = at > 0 ? at : 1;
    else
        BUF_PUSH(&survey->found, struct handoff, id_of(place), arena_copy(arena, str_from(path)),
                 arena_copy(arena, repository), arena_copy(arena, name), .saved_at = at);
    return true;
}

/* Of two saved in the same instant, the later has a number added to its name. */
static int newest_first(const void *left, const void *right) {
    const struct handoff *a = left;
    const struct handoff *b = right;
    if (a->saved_at != b->saved_at)
        return COMPARE(b->saved_at, a->saved_at);
    int by_length = COMPARE(strlen(b->name), strlen(a->name));
    return by_length ? by_length : strcmp(b->path, a->path);
}

static void set_status(struct handoff *handoff, enum handoff_status status, int64_t since) {
    handoff->status = status;
    handoff->since = since;
}

/* `successor` is the newest from the same conversation, if that is another. */
static void settle(struct handoff *handoff, const struct evidence *evidence, const struct handoff *successor,
                   int64_t now) {
    const int64_t stale_after_ms = (int64_t)HANDOFF_STALE_DAYS * DAY_MS;
    const struct handoff_mark *last = &evidence->last;
    int64_t reopened_at = last->kind == MARK_REOPENED ? last->at : 0;
    int64_t open_since = reopened_at > handoff->saved_at ? reopened_at : handoff->saved_at;
    if (last->kind == MARK_DONE || last->kind == MARK_NOT_RELEVANT)
        set_status(handoff, last->kind == MARK_DONE ? HANDOFF_DONE : HANDOFF_NOT_RELEVANT, last->at);
    else if (evidence->marker_at > reopened_at)
        set_status(handoff, HANDOFF_DONE_ELSEWHERE, evidence->marker_at);
    else if (last->kind == MARK_RESUMED)
        set_status(handoff, HANDOFF_RESUMED, last->at);
    else if (successor && successor->saved_at > reopened_at)
        set_status(handoff, HANDOFF_SUPERSEDED, successor->saved_at);
    else
        set_status(handoff, now - open_since >= stale_after_ms ? HANDOFF_STALE : HANDOFF_OPEN, open_since);
}

static void weigh_mark(struct evidence *evidence, const struct handoff_mark *mark) {
    if (mark->kind == MARK_WRITTEN)
        evidence->author = mark->author;
    /* Reopening has answered the marker for good, whatever closes the handoff next. */
    if (mark->kind == MARK_REOPENED && evidence->marker_at <= mark->at)
        evidence->marker_at = 0;
    evidence->last = *mark;
}

static void settle_all(struct survey *survey, struct handoffs list) {
    struct map newest = {0}; /* by author and repository */
    for (struct handoff *handoff = list.each; handoff < list.each + list.count; handoff++) {
        const struct evidence *evidence = evidence_on(survey, handoff->id);
        handoff->author = evidence->author ? evidence->author : author_in(handoff->name);
        uint64_t series = str_mix(handoff->author, str_from(handoff->repository));
        const struct handoff *successor = map_get(&newest, series);
        if (handoff->author && !successor)
            map_put(&newest, series, handoff);
        settle(handoff, evidence, successor, survey->shelf->now);
    }
    map_free(&newest);
}

int shelf_list(const struct shelf *shelf, const char *repository, struct handoffs *list, struct error *err) {
    struct survey survey = {.shelf = shelf};
    if (repository)
        file_walk(arena_printf(shelf->arena, "%s/%s", shelf->root, repository), 0, note_file, &survey);
    else
        file_walk(shelf->root, 1, note_file, &survey);
    list->count = BUF_COUNT(&survey.found, struct handoff);
    list->each = buf_finish_items(&survey.found, shelf->arena);
    qsort(list->each, list->count, sizeof(*list->each), newest_first);

    const struct handoff_mark *marks = NULL;
    size_t mark_count = 0;
    int status = list->count ? handoff_marks_read(shelf->arena, shelf->paths, &marks, &mark_count, err) : 0;
    for (size_t i = 0; i < mark_count; i++)
        weigh_mark(evidence_on(&survey, marks[i].handoff), &marks[i]);
    settle_all(&survey, *list);
    map_free(&survey.evidence);
    return status;
}

size_t shelf_count_waiting(const struct shelf *shelf, const char *repository, const char *session) {
    struct handoffs list;
    struct error shown_by_the_list;
    if (shelf_list(shelf, repository, &list, &shown_by_the_list) < 0)
        return 0;
    uint32_t own = handoff_author(session);
    size_t count = 0;
    for (size_t i = 0; i < list.count; i++)
        count += list.each[i].status == HANDOFF_OPEN && list.each[i].author != own;
    return count;
}

int shelf_mark(const struct shelf *shelf, const struct handoff *handoff, enum mark_kind kind,
               struct error *err) {
    return handoff_mark_add(shelf->arena, shelf->paths,
                            (struct handoff_mark){handoff->id, kind, .at = shelf->now}, err);
}

static bool ends_path(struct str rest) {
    rest = str_skip(rest, str_starts_with(rest, "."));
    return !rest.len || !(isalnum((unsigned char)rest.ptr[0]) || strchr("-_/", rest.ptr[0]));
}

/* Adds the id of each "REPOSITORY/NAME.md" that `text` could start with. A dropped file's path has escapes.
 */
static void add_ids_at(struct map *ids, struct str text) {
    enum { LONGEST_PLACE = 512 };
    char place[LONGEST_PLACE];
    size_t len = 0;
    for (size_t at = 0, slashes = 0; at < text.len && len < sizeof(place) && slashes < 2; at++) {
        at += text.ptr[at] == '\\' && at + 1 < text.len;
        slashes += text.ptr[at] == '/';
        place[len++] = text.ptr[at];
        if (str_ends_with((struct str){place, len}, ".md") && ends_path(str_skip(text, at + 1)))
            map_put(ids, id_of((struct str){place, len}), ids);
    }
}

int shelf_note_prompt(const struct shelf *shelf, struct str prompt, struct error *err) {
    /* What comes before the root's own name may be written in many ways. */
    struct str lead = str_from(arena_printf(shelf->arena, "%s/", strrchr(shelf->root, '/')));
    struct map named = {0};
    for (size_t at; (at = str_find(prompt, lead)) < prompt.len;)
        add_ids_at(&named, prompt = str_skip(prompt, at + lead.len));
    struct handoffs list = {0};
    int status = named.count ? shelf_list(shelf, NULL, &list, err) : 0;
    for (size_t i = 0; i < list.count && status == 0; i++) {
        if (!handoff_is_closed(&list.each[i]) && map_get(&named, list.each[i].id))
            status = shelf_mark(shelf, &list.each[i], MARK_RESUMED, err);
    }
    map_free(&named);
    return status;
}

int shelf_note_writing(const struct shelf *shelf, const char *path, const char *session, struct error *err) {
    const char *place = or_else(path_within(shelf->root, path),
                                path_within(path_resolve(shelf->arena, NULL, shelf->root), path));
    if (!str_ends_with(str_from(place), ".md"))
        return 0;
    struct handoff_mark mark = {id_of(str_from(place)), MARK_WRITTEN, shelf->now, handoff_author(session)};
    return handoff_mark_add(shelf->arena, shelf->paths, mark, err);
}

/* Takes a name that no file has. Returns the descriptor. */
static int create(const struct shelf *shelf, const char *folder, const char *session, const char **path,
                  struct error *err) {
    struct calendar calendar;
    if (file_make_folder(folder, err) < 0 || calendar_open(&calendar, shelf->arena, NULL, err) < 0)
        return -1;
    const char *time = time_iso(shelf->arena, calendar_local(&calendar, shelf->now));
    calendar_close(&calendar);
    const char *stem = arena_printf(shelf->arena, "%s/%.10s-%.2s%.2s-%08" PRIx32, folder, time,
                                    time + ISO_DAY + 1, time + ISO_MINUTE - 2, handoff_author(session));
    *path = arena_printf(shelf->arena, "%s.md", stem);
    for (int number = 2;; number++) {
        int fd = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (fd >= 0 || errno != EEXIST)
            return fd >= 0 ? fd : fail_errno(err, "create", *path);
        *path = arena_printf(shelf->arena, "%s-%d.md", stem, number);
    }
}

const char *shelf_save(const struct shelf *shelf, const char *repository, const char *session,
                       struct str note, struct error *err) {
    const char *path = NULL;
    int fd = create(shelf, arena_printf(shelf->arena, "%s/%s", shelf->root, repository), session, &path, err);
    if (fd < 0)
        return NULL;
    /* Its time is compared with marks', so it comes from the same clock. */
    struct timespec now = {shelf->now / SECOND_MS, shelf->now % SECOND_MS * NS_PER_MS};
    if (file_write_fd(fd, note) < 0 || file_write_fd(fd, STR("\n")) < 0 ||
        futimens(fd, (struct timespec[]){now, now}) < 0) {
        error_from_errno(err, "write", path);
        unlink(path);
        path = NULL;
    }
    close(fd);
    return path;
}
