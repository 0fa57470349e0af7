#include "host/claude/claude.h"

#include "base/file.h"

#include <unistd.h>

/* Claude Code reads a conversation's tool results without asking, and deletes them when they are old. */
#define ORIGINALS "/tool-results/farebox"

const char *claude_originals_folder(struct arena *arena, const struct paths *paths,
                                    const struct event *event) {
    (void)paths;
    const char *transcript = event->transcript;
    struct str path = str_from(transcript);
    if (!str_starts_with(path, "/") || !str_ends_with(path, ".jsonl"))
        return NULL;
    return arena_printf(arena, "%.*s" ORIGINALS, (int)(path.len - STR(".jsonl").len), transcript);
}

struct erasure {
    struct arena *arena;
    struct error *err;
};

static bool erase_if_original(void *context, const char *path, const struct stat *status) {
    (void)status;
    const struct erasure *erasure = context;
    if (!str_ends_with(str_from(file_folder(erasure->arena, path)), ORIGINALS) || unlink(path) == 0)
        return true;
    return fail_errno(erasure->err, "delete", path) == 0;
}

int claude_erase_originals(struct arena *arena, const struct paths *paths, struct error *err) {
    enum { DEPTH = 4 }; /* project, conversation, and the two of ORIGINALS */
    const char *projects = arena_printf(arena, "%s/projects", claude_folder(arena, paths));
    return file_walk(projects, DEPTH, erase_if_original, &(struct erasure){arena, err}) ? 0 : -1;
}
