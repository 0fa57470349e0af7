/* Claude Code keeps each folder's conversations in one of its own. */
#include "host/claude/claude.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <sys/stat.h>

static const char *claude_project_folder(struct arena *arena, const struct paths *paths, const char *folder) {
    struct buf path = {0};
    buf_printf(&path, "%s/projects/", claude_folder(arena, paths));
    for (struct str rest = str_from(folder); rest.len;) {
        struct str character = str_head(rest, 1);
        rest = str_skip(rest, character.len);
        /* It counts in UTF-16, where the longest characters are two. */
        const char *dashes = character.len == 4 ? "--" : "-";
        buf_add(&path, isalnum((unsigned char)character.ptr[0]) ? character : str_from(dashes));
    }
    return buf_finish(&path, arena);
}

struct latest {
    struct arena *arena;
    const char *path;
    time_t modified;
};

static bool note_if_later(void *context, const char *path, const struct stat *status) {
    struct latest *latest = context;
    if (str_ends_with(str_from(path), ".jsonl") && status->st_mtime >= latest->modified)
        *latest = (struct latest){latest->arena, arena_copy(latest->arena, str_from(path)), status->st_mtime};
    return true;
}

const char *claude_latest_transcript(struct arena *arena, const struct paths *paths, const char *repository) {
    struct latest latest = {.arena = arena};
    const char *folders[] = {repository, path_resolve(arena, NULL, ".")};
    for (size_t i = 0; i < COUNT(folders); i++)
        file_walk(claude_project_folder(arena, paths, folders[i]), 0, note_if_later, &latest);
    return latest.path;
}
