#include "settings/paths.h"

#include "base/file.h"
#include "base/path.h"
#include "base/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The XDG specification has relative values ignored. */
static const char *xdg_folder(struct arena *arena, const char *variable, const char *home,
                              const char *usual) {
    const char *set = getenv(variable);
    return set && set[0] == '/' ? arena_printf(arena, "%s/farebox", set)
                                : arena_printf(arena, "%s/%s/farebox", home, usual);
}

const char *paths_model_beside(struct arena *arena, const char *program) {
    return or_else(getenv("FAREBOX_MODEL"),
                   arena_printf(arena, "%s/farebox.model", file_folder(arena, program)));
}

static uint64_t mix_file(uint64_t seed, const char *path) {
    struct stat file = {0};
    stat(path, &file);
    /* A package may give its files a fixed time, but cannot set ctime. */
    const uint64_t marks[] = {file.st_ino, (uint64_t)file.st_size, (uint64_t)file.st_ctime};
    return str_mix(seed, (struct str){(const char *)marks, sizeof(marks)});
}

uint64_t paths_program_stamp(struct arena *arena, const char *program) {
    return mix_file(mix_file(0, program), paths_model_beside(arena, program));
}

struct paths paths_find(struct arena *arena) {
    /* With no home nothing is found, nothing can be written, and the error says why. */
    const char *home = or_else(getenv("HOME"), "/dev/null/HOME is not set");
    const char *config = xdg_folder(arena, "XDG_CONFIG_HOME", home, ".config");
    const char *data = xdg_folder(arena, "XDG_DATA_HOME", home, ".local/share");
    const char *program = process_own_path(arena);
    return (struct paths){
        .home = home,
        .config = arena_printf(arena, "%s/config.json", config),
        .keys = arena_printf(arena, "%s/keys.json", config),
        .data = data,
        .ledger = arena_printf(arena, "%s/ledger.db", data),
        .usage_log = arena_printf(arena, "%s/usage.jsonl", data),
        .late_writers = arena_printf(arena, "%s/late-writers", data),
        .inbox = arena_printf(arena, "%s/inbox", data),
        .set_aside = arena_printf(arena, "%s/set-aside", data),
        .sessions = arena_printf(arena, "%s/sessions", data),
        .console = arena_printf(arena, "%s/console", data),
        .program = program,
        .model = paths_model_beside(arena, program),
    };
}

const char *paths_shorten(struct arena *arena, const struct paths *paths, const char *path) {
    size_t len = strlen(paths->home);
    bool inside = str_starts_with(str_from(path), paths->home) && path[len] == '/';
    return inside ? arena_printf(arena, "~%s", path + len) : path;
}

bool paths_contain(struct arena *arena, const char *root, const char *folder) {
    return path_within(path_resolve(arena, NULL, root), path_resolve(arena, NULL, folder));
}

const char *paths_repository(struct arena *arena, const char *folder) {
    const char *start = path_resolve(arena, NULL, folder);
    for (const char *at = path_existing(arena, start); at[0] == '/' && at[1]; at = file_folder(arena, at)) {
        if (file_exists(arena_printf(arena, "%s/.git", at)))
            return at;
    }
    return start;
}

/* The path that one of git's small files gives after `prefix`, or NULL. */
static const char *git_pointer(struct arena *arena, const char *folder, const char *name,
                               const char *prefix) {
    struct str bytes;
    struct error none;
    if (file_map(arena_printf(arena, "%s/%s", folder, name), &bytes, &none) < 0)
        return NULL;
    struct str target = str_trim(str_slice(bytes, strlen(prefix), PATH_MAX));
    const char *path =
        str_starts_with(bytes, prefix) ? path_resolve(arena, folder, arena_copy(arena, target)) : NULL;
    file_unmap(bytes);
    return path;
}

static const char *shared_git_folder(struct arena *arena, const char *root) {
    const char *own = git_pointer(arena, root, ".git", "gitdir:");
    return own ? git_pointer(arena, own, "commondir", "") : NULL;
}

bool paths_is_worktree(struct arena *arena, const char *root) {
    return shared_git_folder(arena, root) != NULL;
}

const char *paths_repository_name(struct arena *arena, const char *folder) {
    const char *root = paths_repository(arena, folder);
    const char *common = shared_git_folder(arena, root);
    struct str path = str_from(or_else(common, root));
    struct str name = str_cut_last(&path, '/');
    /* What worktrees share is NAME/.git, NAME/.bare or a bare NAME.git. */
    if (common && str_starts_with(name, "."))
        name = str_cut_last(&path, '/');
    else if (common && str_ends_with(name, ".git"))
        name.len -= strlen(".git");
    return or_else(arena_copy(arena, name), "root");
}
