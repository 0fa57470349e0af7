#include "ledger/files.h"

#include "base/file.h"
#include "ledger/image.h"
#include "ledger/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ASIDE_MARK ".damaged-"

static const char *with(struct arena *arena, const char *path, const char *suffix) {
    return arena_printf(arena, "%s%s", path, suffix);
}

const char *ledger_real_path(struct arena *arena, const char *path) {
    enum { MOST_LINKS = 40 };
    char target[PATH_MAX];
    ssize_t len = 0;
    for (int i = 0; i < MOST_LINKS && (len = readlink(path, target, sizeof(target) - 1)) > 0; i++) {
        target[len] = '\0';
        const char *next = target[0] == '/' ? with(arena, target, "")
                                            : arena_printf(arena, "%s/%s", file_folder(arena, path), target);
        if (!file_exists(file_folder(arena, next))) /* such as a disk that is not mounted */
            break;
        path = next;
    }
    return path;
}

bool ledger_log_is_doomed(struct arena *arena, const char *path) {
    char header[IMAGE_LOG_HEADER_BYTES];
    int log = open(with(arena, path, "-wal"), O_RDONLY | O_CLOEXEC);
    if (log < 0)
        return false;
    bool has_header = read(log, header, sizeof(header)) == sizeof(header);
    close(log);
    struct stat file;
    return has_header && stat(path, &file) == 0 &&
           (file.st_size == 0 || !image_is_log((struct str){header, sizeof(header)}));
}

static const char *aside_path(struct arena *arena, const char *path, long number) {
    return arena_printf(arena, "%s" ASIDE_MARK "%ld", path, number);
}

struct search {
    struct arena *arena;
    const char *start;
    struct damaged_file *found;
};

static bool note_damaged(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct search *search = context;
    if (!str_starts_with(str_from(path), search->start))
        return true;
    long number = strtol(path + strlen(search->start), NULL, 10);
    struct damaged_file **place = &search->found;
    while (*place &&
           ((*place)->number == number ? strcmp((*place)->path, path) < 0 : (*place)->number < number))
        place = &(*place)->next;
    struct damaged_file *added = ARENA_NEW(search->arena, struct damaged_file, 1);
    *added = (struct damaged_file){arena_copy(search->arena, str_from(path)), number, *place};
    *place = added;
    return true;
}

const struct damaged_file *ledger_damaged_files(struct arena *arena, const char *path) {
    struct search search = {arena, .start = with(arena, path, ASIDE_MARK)};
    file_walk(file_folder(arena, path), 0, note_damaged, &search);
    return search.found;
}

/* The user may have removed any of them. */
static long last_number(struct arena *arena, const char *path) {
    long last = 0;
    for (const struct damaged_file *each = ledger_damaged_files(arena, path); each; each = each->next)
        last = each->number > 0 && each->number < INT_MAX ? each->number : last;
    while (file_exists(aside_path(arena, path, last + 1))) /* if the folder could not be listed */
        last++;
    return last;
}

/* SQLite would create the file readable by all; it gives its other files the same mode. */
static int create_private(const char *path, struct error *err) {
    int created = file_open_private(path, err);
    return created < 0 ? -1 : close(created);
}

static int move(const char *from, const char *to, struct error *err) {
    return rename(from, to) == 0 || errno == ENOENT ? 0 : fail_errno(err, "move", from);
}

int ledger_put_in_place(struct arena *arena, const char *path, struct error *err) {
    if (file_exists(path))
        return 0;
    if (errno != ENOENT)
        return fail_errno(err, "open", path);
    const char *log = with(arena, path, "-wal");
    const char *mended = with(arena, path, ".mended");
    const char *aside = aside_path(arena, path, last_number(arena, path));
    bool is_replacement = file_exists(aside) && file_exists(mended);
    if (is_replacement && !file_exists(with(arena, aside, "-wal")) &&
        move(log, with(arena, aside, "-wal"), err) < 0)
        return -1;
    /* A process that still has the old ledger open must share nothing with the new. */
    unlink(log);
    unlink(with(arena, path, "-shm"));
    return is_replacement ? move(mended, path, err) : create_private(path, err);
}

int ledger_replace(struct arena *arena, const char *path, struct error *err) {
    const char *mended = with(arena, path, ".mended");
    const char *aside = aside_path(arena, path, last_number(arena, path) + 1);
    const char *note = arena_printf(
        arena, "the ledger was damaged, and is set aside as %s; what could be read is in the new one", aside);
    struct str file = {0};
    struct str log = {0};
    unlink(mended);
    /* The move is the point of no return: after it, whoever finds no ledger does the rest. */
    bool moved = file_map(path, &file, err) == 0 &&
                 (file_map(with(arena, path, "-wal"), &log, err) == 0 || errno == ENOENT) &&
                 create_private(mended, err) == 0 && salvage(mended, file, log, note, err) == 0 &&
                 move(path, aside, err) == 0;
    file_unmap(file);
    file_unmap(log);
    if (moved)
        return ledger_put_in_place(arena, path, err);
    unlink(mended);
    return fail_within(err, "the ledger %s is damaged, and could not be mended", path);
}
