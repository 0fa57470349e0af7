/* Where OpenCode finds its instruction files. Version 2 has dropped the fallbacks for AGENTS.md. */
#include "host/opencode/opencode.h"

#include "base/file.h"
#include "base/json_file.h"
#include "guard/rulebook.h"

#include <glob.h>
#include <stdlib.h>

static bool reads_claudes_files(void) {
    return !opencode_flag("OPENCODE_DISABLE_CLAUDE_CODE") &&
           !opencode_flag("OPENCODE_DISABLE_CLAUDE_CODE_PROMPT");
}

/* Version 2 has a newer name for the variable, which wins even if it says no. */
static bool reads_projects_files(void) {
    const char *newer = "OPENCODE_CONFIG_PROJECT_DISABLE";
    return !opencode_flag(getenv(newer) ? newer : "OPENCODE_DISABLE_PROJECT_CONFIG");
}

static bool add_if_there(struct rulebook *book, const char *folder, const char *name, const char *root) {
    const char *path = arena_printf(book->arena, "%s/%s", folder, name);
    rulebook_add(book, path, root);
    return file_exists(path);
}

/* A folder's name is no pattern, whatever characters it has. */
static const char *escaped(struct arena *arena, const char *folder) {
    struct buf out = {0};
    for (const char *at = folder; *at; at++)
        buf_printf(&out, *at == '/' ? "%c" : "\\%c", *at);
    return buf_finish(&out, arena);
}

static void add_matches(struct rulebook *book, const char *pattern, const char *base, const char *root) {
    if (str_starts_with(str_from(pattern), "~/"))
        pattern = arena_printf(book->arena, "%s%s", escaped(book->arena, book->paths->home), pattern + 1);
    else if (pattern[0] != '/')
        pattern = arena_printf(book->arena, "%s/%s", escaped(book->arena, base), pattern);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        rulebook_add(book, arena_copy(book->arena, str_from(found.gl_pathv[i])), root);
    globfree(&found);
}

/* The setting "instructions" of the files in `folder`. An address among them matches nothing. */
static void add_configured(struct rulebook *book, const char *folder, const char *root) {
    static const char *const names[] = {"opencode.json", "opencode.jsonc", ".opencode/opencode.json",
                                        ".opencode/opencode.jsonc"};
    for (size_t i = 0; i < COUNT(names); i++) {
        struct json_file settings;
        struct error opencode_reports_it;
        if (json_file_read(book->arena, arena_printf(book->arena, "%s/%s", folder, names[i]), &settings,
                           &opencode_reports_it) < 0)
            continue;
        for (struct json_cursor each = json_walk(json_get(settings.root, "instructions"));
             json_next(&each);) {
            const char *pattern = json_string(book->arena, each.value);
            if (is_set(pattern))
                add_matches(book, pattern, or_else(root, book->repository), root);
        }
    }
}

void opencode_add_instructions(struct rulebook *book, const char *folder) {
    if (!folder) {
        const char *own = opencode_folder(book->arena, book->paths);
        if (!add_if_there(book, own, "AGENTS.md", NULL) && reads_claudes_files())
            add_if_there(book, book->paths->home, ".claude/CLAUDE.md", NULL);
        add_configured(book, own, NULL);
    } else if (reads_projects_files()) {
        if (!add_if_there(book, folder, "AGENTS.md", folder) &&
            !(reads_claudes_files() && add_if_there(book, folder, "CLAUDE.md", folder)))
            add_if_there(book, folder, "CONTEXT.md", folder);
        add_configured(book, folder, folder);
    }
}
