/* Where Codex finds skills, and which of them it tells the model of. */
#include "host/codex/codex.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "base/path.h"
#include "host/skill_files.h"

#include <string.h>

enum { DESCRIPTION_CHARACTERS = 1024, SKILL_DEPTH = 6 };

#define CONFIG_KEY(name) "skills" TOML_DOT "config" TOML_DOT name

struct search {
    struct skill_files files;
    struct map disabled; /* by name, and by path */
    const char *prefix;  /* "PLUGIN:", or empty */
};

static void find_disabled(struct search *s, struct toml config) {
    struct map tables = {0};
    for (const struct toml_entry *entry = config.each; entry < config.each + config.count; entry++) {
        if (same_text(entry->key, CONFIG_KEY("enabled")) && same_text(entry->value, "false"))
            map_put(&tables, entry->table, s);
    }
    for (const struct toml_entry *entry = config.each; entry < config.each + config.count; entry++) {
        bool is_path = same_text(entry->key, CONFIG_KEY("path"));
        if ((is_path || same_text(entry->key, CONFIG_KEY("name"))) && map_get(&tables, entry->table))
            map_put(
                &s->disabled,
                str_hash(str_from(is_path ? path_resolve(s->files.arena, NULL, entry->value) : entry->value)),
                s);
    }
    map_free(&tables);
}

static bool waits_to_be_named(struct search *s, const char *folder) {
    struct str yaml;
    if (!skill_files_open(&s->files, arena_printf(s->files.arena, "%s/agents/openai.yaml", folder), &yaml))
        return false;
    while (yaml.len) {
        struct str value = str_cut(&yaml, '\n');
        if (str_is(str_trim(str_cut(&value, ':')), "allow_implicit_invocation"))
            return str_starts_with(str_trim(value), "false");
    }
    return false;
}

static bool visit_skill(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct search *s = context;
    struct arena *arena = s->files.arena;
    if (!str_ends_with(str_from(path), "/SKILL.md"))
        return true;
    const char *folder = file_folder(arena, path);
    struct str markdown;
    if (waits_to_be_named(s, folder) || !skill_files_open(&s->files, path, &markdown))
        return true;
    const char *name = or_else(arena_copy(arena, front_matter_text(&s->files.scratch, markdown, "name")),
                               strrchr(folder, '/') + 1);
    name = arena_printf(arena, "%s%s", s->prefix, name);
    if (!map_get(&s->disabled, str_hash(str_from(name))) &&
        !map_get(&s->disabled, str_hash(str_from(path_resolve(arena, NULL, path)))))
        skill_files_add(
            &s->files, name,
            str_head(front_matter_text(&s->files.scratch, markdown, "description"), DESCRIPTION_CHARACTERS));
    return true;
}

static void walk(struct search *s, const char *root, const char *under) {
    file_walk(path_join(s->files.arena, root, under), SKILL_DEPTH, visit_skill, s);
}

/* An enabled plugin is [plugins."NAME@MARKETPLACE"]. */
static void walk_plugins(struct search *s, const char *host_folder, struct toml config) {
    struct arena *arena = s->files.arena;
    for (size_t i = 0; i < config.count; i++) {
        struct str key = str_from(config.each[i].key);
        struct str section = str_cut(&key, *TOML_DOT);
        struct str marketplace = str_cut(&key, *TOML_DOT);
        struct str name = str_cut(&marketplace, '@');
        if (!str_is(section, "plugins") || !str_is(key, "enabled") ||
            !same_text(config.each[i].value, "true"))
            continue;
        s->prefix = arena_printf(arena, "%.*s:", STR_ARG(name));
        walk(s, host_folder,
             arena_printf(arena, "plugins/cache/%.*s/%.*s", STR_ARG(marketplace), STR_ARG(name)));
    }
}

struct skills codex_find_skills(struct arena *arena, const struct paths *paths, const char *folder) {
    folder = path_resolve(arena, NULL, folder);
    const char *repository = paths_repository(arena, folder);
    const char *host_folder = path_resolve(arena, NULL, codex_folder(arena, paths));
    struct toml config = codex_config(arena, paths);
    struct search s = {{.arena = arena}, .prefix = ""};
    find_disabled(&s, config);
    for (const char *at = folder; at[1] && path_within(repository, at); at = file_folder(arena, at)) {
        walk(&s, at, ".agents/skills");
        walk(&s, at, ".codex/skills");
    }
    walk(&s, paths->home, ".agents/skills");
    walk(&s, host_folder, "skills");
    walk_plugins(&s, host_folder, config);
    map_free(&s.disabled);
    return skill_files_finish(&s.files);
}
