#include "host/claude/scopes.h"

struct json claude_read_json(struct arena *arena, const char *folder, const char *name) {
    struct json_file file;
    struct error says_nothing;
    return json_file_read(arena, arena_printf(arena, "%s/%s", folder, name), &file, &says_nothing) < 0
               ? (struct json){0}
               : file.root;
}

struct claude_scopes claude_read_scopes(struct arena *arena, const char *host_folder, const char *project) {
    return (struct claude_scopes){{
        [LOCAL] = claude_read_json(arena, project, ".claude/settings.local.json"),
        [PROJECT] = claude_read_json(arena, project, ".claude/settings.json"),
        [USER] = claude_read_json(arena, host_folder, "settings.json"),
    }};
}

struct json claude_setting(const struct claude_scopes *scopes, struct json_path path) {
    struct json value = {0};
    for (size_t scope = 0; scope < SCOPES && !value.span.len; scope++)
        value = json_at(scopes->each[scope], path);
    return value;
}
