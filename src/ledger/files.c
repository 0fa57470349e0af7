#include "ledger/files.h"

#include "base/file.h"
#include "base/path.h"
#include "ledger/image.h"
#include "ledger/salvage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static const char *with(struct arena *arena, const char *path, const char *suffix) {
    return arena_printf(arena, "%s%s", path, suffix);
}

/* SQLite follows a link to the ledger, and keeps its other files beside the real one. */
static const char *real(struct arena *arena, const char *path) {
    return path_resolve(arena, NULL, path);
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

static const char *aside_path(struct arena *arena, const char *path, int number) {
    return arena_printf(arena, "%s.damaged-%d", path, number);
}

static int count_set_aside(struct arena *arena, const char *path) {
    int count = 0;
    while (file_exists(aside_path(arena, path, count + 1)))
        count++;
    return count;
}

const char *ledger_last_set_aside(struct arena *arena, const char *path) {
    path = real(arena, path);
    int count = count_set_aside(arena, path);
    return count ? aside_path(arena, path, count) : NULL;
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
    path = real(arena, path);
    if (file_exists(path))
        return 0;
    const char *log = with(arena, path, "-wal");
    const char *mended = with(arena, path, ".mended");
    const char *aside = ledger_last_set_aside(arena, path);
    bool is_replacement = aside && file_exists(mended);
    if (is_replacement && !file_exists(with(arena, aside, "-wal")) &&
        move(log, with(arena, aside, "-wal"), err) < 0)
        return -1;
    /* A process that still has the old ledger open must share nothing with the new. */
    unlink(log);
    unlink(with(arena, path, "-shm"));
    return is_replacement ? move(mended, path, err) : create_private(path, err);
}

int ledger_replace(struct arena *arena, const char *path, struct error *err) {
    path = real(arena, path);
    const char *mended = with(arena, path, ".mended");
    const char *aside = aside_path(arena, path, count_set_aside(arena, path) + 1);
    const char *note = arena_printf(
        arena, "the ledger was damaged, and is set aside as %s; what could be read is in the new one", aside);
    struct str file = {0};
    struct str log = {0};
    unlink(mended);
    unlink(with(arena, aside, "-wal")); /* of one that the user has removed */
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
