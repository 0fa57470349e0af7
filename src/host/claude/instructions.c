/* Where Claude Code finds its instruction files. */
#include "host/claude/claude.h"

#include "base/file.h"
#include "base/json_file.h"
#include "base/path.h"
#include "guard/rulebook.h"

#include <stdlib.h>

#ifdef __APPLE__
#define MANAGED_FOLDER "/Library/Application Support/ClaudeCode"
#else
#define MANAGED_FOLDER "/etc/claude-code"
#endif

static const char *const file_names[] = {"CLAUDE.md", "AGENTS.md", "CLAUDE.local.md"};

static bool has_instructions(struct arena *arena, const char *folder) {
    for (size_t i = 0; i < COUNT(file_names); i++)
        if (file_exists(arena_printf(arena, "%s/%s", folder, file_names[i])))
            return true;
    return file_exists(arena_printf(arena, "%s/.claude/CLAUDE.md", folder)) ||
           file_exists(arena_printf(arena, "%s/.claude/rules", folder));
}

/* The home folder's files are the user's own, and mark no project. */
static const char *nearest_with_instructions(struct arena *arena, const char *folder) {
    const char *home = path_resolve(arena, NULL, or_else(getenv("HOME"), "/"));
    for (const char *at = path_existing(arena, folder); at[0] == '/' && !path_within(at, home);
         at = file_folder(arena, at))
        if (has_instructions(arena, at))
            return at;
    return folder;
}

/* A hook's folder follows the agent's `cd`, even out of a project that has no repository. */
const char *claude_project_of(struct arena *arena, const char *folder) {
    const char *repository = paths_repository(arena, folder);
    if (file_exists(arena_printf(arena, "%s/.git", repository)))
        return repository;
    const char *named = getenv("CLAUDE_PROJECT_DIR");
    const char *started_in = is_set(named) ? path_resolve(arena, NULL, named) : NULL;
    return started_in && path_within(started_in, folder) ? started_in
                                                         : nearest_with_instructions(arena, repository);
}

struct rules_folder {
    struct rulebook *book;
    const char *root;
};

static bool add_rule_file(void *context, const char *path, const struct stat *status) {
    (void)status;
    const struct rules_folder *folder = context;
    if (str_ends_with(str_from(path), ".md"))
        rulebook_add(folder->book, path, folder->root);
    return true;
}

static void add_settings_folder(struct rulebook *book, const char *folder, const char *root) {
    enum { DEPTH = 6 };
    file_walk(arena_printf(book->arena, "%s/rules", folder), DEPTH, add_rule_file,
              &(struct rules_folder){book, root});
    rulebook_add(book, arena_printf(book->arena, "%s/CLAUDE.md", folder), root);
}

static const char *excluded_globs(struct rulebook *book) {
    struct arena *arena = book->arena;
    const char *files[] = {arena_printf(arena, "%s/settings.json", claude_folder(arena, book->paths)),
                           arena_printf(arena, "%s/.claude/settings.json", book->repository),
                           arena_printf(arena, "%s/.claude/settings.local.json", book->repository)};
    struct buf globs = {0};
    for (size_t i = 0; i < COUNT(files); i++) {
        struct json_file settings;
        struct error doctor_reports_it;
        if (json_file_read(arena, files[i], &settings, &doctor_reports_it) < 0)
            continue;
        for (struct json_cursor each = json_walk(json_get(settings.root, "claudeMdExcludes"));
             json_next(&each);) {
            json_add_text(&globs, each.value);
            buf_add_char(&globs, '\n');
        }
    }
    return buf_finish(&globs, arena);
}

void claude_add_instructions(struct rulebook *book, const char *folder) {
    struct arena *arena = book->arena;
    if (!folder) {
        add_settings_folder(book, MANAGED_FOLDER, NULL);
        book->excluded = excluded_globs(book);
        add_settings_folder(book, claude_folder(arena, book->paths), NULL);
        return;
    }
    add_settings_folder(book, arena_printf(arena, "%s/.claude", folder), folder);
    for (size_t i = 0; i < COUNT(file_names); i++)
        rulebook_add(book, arena_printf(arena, "%s/%s", folder, file_names[i]), folder);
}
