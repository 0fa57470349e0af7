#include "session/originals.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/path.h"
#include "history/compressed.h"

#include <fcntl.h>
#include <unistd.h>

#define TIE "transcript-path"

int originals_write(struct arena *arena, const char *folder, struct set_aside file, struct error *err) {
    const char *path = arena_printf(arena, "%s/%s", folder, file.name);
    int fd = file_open_private(path, err);
    if (fd < 0)
        return -1;
    int status = file_write_fd(fd, file.text) < 0 ? fail_errno(err, "write", path) : 0;
    close(fd);
    return status;
}

static bool touch(void *context, const char *path, const struct stat *status) {
    (void)context;
    (void)status;
    utimensat(AT_FDCWD, path, NULL, 0);
    return true;
}

void originals_renew(const char *folder) {
    file_walk(folder, 0, touch, NULL);
}

void originals_tie(struct arena *arena, const struct paths *paths, const char *folder,
                   const char *transcript) {
    struct error then_never_swept;
    if (path_within(paths->set_aside, folder))
        file_replace(arena_printf(arena, "%s/" TIE, folder), str_from(transcript), 0600, &then_never_swept);
}

struct sweep {
    struct arena *arena;
    int64_t now;
};

static bool delete_if_orphaned(void *context, const char *path, const struct stat *status) {
    enum { UNUSED_DAYS = 90 };
    const struct sweep *sweep = context;
    struct buf text = {0};
    struct error tried_again_later;
    if (!str_ends_with(str_from(path), "/" TIE) ||
        file_read(path, SETTINGS_LIMIT, &text, &tried_again_later) < 0)
        return true;
    const char *transcript = buf_finish(&text, sweep->arena);
    int64_t unused_days = (sweep->now - (int64_t)status->st_mtime * SECOND_MS) / DAY_MS;
    bool orphaned = is_set(transcript) ? !compressed_or_plain_exists(sweep->arena, transcript)
                                       : unused_days >= UNUSED_DAYS;
    if (orphaned && unused_days > 0)
        file_remove_tree(file_folder(sweep->arena, path), &tried_again_later);
    return true;
}

void originals_sweep(struct arena *arena, const struct paths *paths, int64_t now) {
    file_walk(paths->set_aside, 1, delete_if_orphaned, &(struct sweep){arena, now});
}
