#include "settings/memo.h"

#include "base/file.h"

#include <inttypes.h>
#include <sys/stat.h>

const char *memo_path(struct arena *arena, const struct paths *paths, const char *kind, struct str text) {
    struct stat program = {0};
    stat(paths->program, &program);
    uint64_t build =
        (uint64_t)program.st_mtime << 32 ^ (uint64_t)program.st_size << 1 ^ file_exists(paths->model);
    return arena_printf(arena, "%s/%s-%016" PRIx64, paths->sessions, kind, str_mix(build, text));
}

struct str memo_read(struct arena *arena, const char *path) {
    struct buf bytes = {0};
    struct error none;
    if (file_read(path, EVENT_LIMIT, &bytes, &none) < 0)
        buf_truncate(&bytes, 0);
    return buf_finish_str(&bytes, arena);
}

struct str memo_map(struct arena *arena, const char *path) {
    struct str bytes;
    struct error none;
    if (file_map(path, &bytes, &none) < 0)
        return (struct str){0};
    arena_adopt(arena, bytes, file_unmap);
    return bytes;
}

void memo_write(struct arena *arena, const char *path, struct str bytes) {
    struct error done_again;
    if (file_make_folder(file_folder(arena, path), &done_again) == 0)
        file_replace(path, bytes, 0600, &done_again);
}
