#include "host/package.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

const char *package_note_path(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/program/package", paths->data);
}

static struct str note_for(struct arena *arena, const char *command) {
    uint64_t stamp = paths_program_stamp(arena, path_resolve(arena, NULL, command));
    return str_from(arena_printf(arena, "%016" PRIx64 " %s", stamp, command));
}

static struct str read_note(struct arena *arena, const struct paths *paths) {
    struct buf note = {0};
    struct error none;
    file_read(package_note_path(arena, paths), PATH_MAX, &note, &none);
    return buf_finish_str(&note, arena);
}

static const char *command_in(struct arena *arena, struct str note) {
    str_cut(&note, ' ');
    return arena_copy(arena, note);
}

static bool is_running(struct arena *arena, const struct paths *paths, const char *command) {
    return command[0] == '/' && same_text(path_resolve(arena, NULL, command), paths->program);
}

/* The command is noted rather than the file that it leads to, which Homebrew moves with each version. */
struct str package_note(struct arena *arena, const struct paths *paths) {
    const char *noted = command_in(arena, read_note(arena, paths));
    if (is_running(arena, paths, noted))
        return note_for(arena, noted);
    for (struct str rest = str_from(getenv("PATH")); rest.len;) {
        struct str folder = str_cut(&rest, ':');
        const char *command = arena_printf(arena, "%.*s/farebox", STR_ARG(folder));
        /* npx lends its folder to PATH for one run. */
        if (!str_ends_with(folder, "/node_modules/.bin") && is_running(arena, paths, command))
            return note_for(arena, command);
    }
    return (struct str){0};
}

const char *package_if_changed(struct arena *arena, const struct paths *paths) {
    struct str note = read_note(arena, paths);
    const char *command = command_in(arena, note);
    /* The model may be missing for a moment, while the package is unpacked. */
    bool whole = command[0] == '/' && file_exists(path_resolve(arena, NULL, command)) &&
                 file_exists(paths_model_beside(arena, path_resolve(arena, NULL, command)));
    return whole && !str_equal(note, note_for(arena, command)) ? command : NULL;
}

int package_follow(struct arena *arena, const struct paths *paths, struct error *err) {
    const char *command = package_if_changed(arena, paths);
    return command ? process_detach((const char *[]){command, "init", "--refresh", NULL}, -1, err) : 0;
}
