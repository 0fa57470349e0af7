/* Where Claude Code finds skills and commands, and what it tells the model of each. */
#include "host/claude/claude.h"

#include "base/file.h"
#include "base/front_matter.h"
#include "base/path.h"
#include "host/claude/scopes.h"
#include "host/skill_files.h"

#include <string.h>
#include <strings.h>

/* Claude Code cuts a description there. */
enum { DESCRIPTION_CHARACTERS = 1536, COMMAND_DEPTH = 4 };

struct search {
    struct arena *arena;
    struct skill_files files;
    struct claude_scopes settings;
    struct buf manifests; /* of const char *: the plugins that lie among skills */
    const char *prefix;   /* "PLUGIN:", or empty */
    size_t root_len;      /* of the folder being walked, with its slash */
};

static bool is_true(struct str value) {
    static const char *const spellings[] = {"true", "yes", "on", "1"};
    for (size_t i = 0; i < COUNT(spellings); i++) {
        if (value.len == strlen(spellings[i]) && !strncasecmp(value.ptr, spellings[i], value.len))
            return true;
    }
    return false;
}

static struct str first_words(struct str markdown) {
    struct str body = str_trim(front_matter_body(markdown));
    struct str line = str_cut(&body, '\n');
    while (str_starts_with(line, "#"))
        line = str_skip(line, 1);
    return str_trim(line);
}

/* Empty for a skill that the model is not told of at the start. */
static struct str description_of(struct search *s, struct str markdown) {
    struct arena *scratch = &s->files.scratch;
    if (is_true(front_matter_text(scratch, markdown, "disable-model-invocation")) ||
        is_set(front_matter_list(scratch, markdown, "paths")))
        return (struct str){0};
    struct str about = front_matter_text(scratch, markdown, "description");
    struct str when = front_matter_text(scratch, markdown, "when_to_use");
    if (!about.len && !when.len && is_set(s->prefix))
        return (struct str){0};
    about = about.len ? about : first_words(markdown);
    if (when.len)
        about = str_from(arena_printf(scratch, "%.*s - %.*s", STR_ARG(about), STR_ARG(when)));
    return str_head(about, DESCRIPTION_CHARACTERS);
}

static void add_skill(struct search *s, const char *name, const char *path) {
    struct json override = claude_setting(&s->settings, JSON_PATH("skillOverrides", name));
    struct str markdown;
    if (!json_is(override, "off") && !json_is(override, "user-invocable-only") &&
        skill_files_open(&s->files, path, &markdown))
        skill_files_add(&s->files, name, description_of(s, markdown));
}

static bool visit_skill(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct search *s = context;
    struct str rest = str_from(path + s->root_len);
    struct str name = str_cut(&rest, '/');
    if (str_is(rest, "SKILL.md"))
        add_skill(s, arena_printf(s->arena, "%s%.*s", s->prefix, STR_ARG(name)), path);
    else if (str_is(rest, ".claude-plugin/plugin.json") && !is_set(s->prefix))
        BUF_PUSH(&s->manifests, const char *, file_folder(s->arena, file_folder(s->arena, path)));
    return true;
}

static bool visit_command(void *context, const char *path, const struct stat *status) {
    (void)status;
    struct search *s = context;
    struct str file = str_from(path + s->root_len);
    if (!str_ends_with(file, ".md"))
        return true;
    file.len -= strlen(str_ends_with(file, "/SKILL.md") ? "/SKILL.md" : ".md");
    char *name = arena_printf(s->arena, "%s%.*s", s->prefix, STR_ARG(file));
    for (char *at = name; (at = strchr(at, '/'));)
        *at = ':';
    add_skill(s, name, path);
    return true;
}

static void walk(struct search *s, const char *root, const char *under, int depth, file_visitor *visit) {
    const char *folder = path_join(s->arena, root, under);
    s->root_len = strlen(folder) + 1;
    file_walk(folder, depth, visit, s);
}

/* A manifest names one more place, or a list of them. */
static void walk_named(struct search *s, const char *root, struct json places, int depth,
                       file_visitor *visit) {
    if (json_type(places) == JSON_STRING) {
        const char *place = path_join(s->arena, root, json_string(s->arena, places));
        bool is_one = file_exists(arena_printf(s->arena, "%s/SKILL.md", place));
        const char *file = is_one ? arena_printf(s->arena, "%s/SKILL.md", place) : place;
        s->root_len = (size_t)(strrchr(place, '/') - place) + 1;
        if (is_one || str_ends_with(str_from(place), ".md"))
            visit(s, file, NULL);
        else
            walk(s, place, ".", depth, visit);
    }
    for (struct json_cursor place = json_walk(places); json_next(&place) && !place.in_object;)
        walk_named(s, root, place.value, depth, visit);
}

static void search_plugin(struct search *s, const char *root, struct str name, bool is_among_skills) {
    struct json manifest = claude_read_json(s->arena, root, ".claude-plugin/plugin.json");
    const char *own_name =
        or_else(json_string(s->arena, json_get(manifest, "name")), arena_copy(s->arena, name));
    struct json_path id = JSON_PATH("enabledPlugins", arena_printf(s->arena, "%s@skills-dir", own_name));
    if (is_among_skills && !json_bool(claude_setting(&s->settings, id), true))
        return;
    s->prefix = arena_printf(s->arena, "%s:", own_name);
    walk(s, root, "skills", 1, visit_skill);
    walk_named(s, root, json_get(manifest, "skills"), 1, visit_skill);
    struct json commands = json_get(manifest, "commands");
    if (commands.span.len)
        walk_named(s, root, commands, COMMAND_DEPTH, visit_command);
    else
        walk(s, root, "commands", COMMAND_DEPTH, visit_command);
}

static void search_installed_plugins(struct search *s, const char *host_folder, const char *folder) {
    struct arena *arena = s->arena;
    struct json index = claude_read_json(arena, host_folder, "plugins/installed_plugins.json");
    for (struct json_cursor plugin = json_walk(json_get(index, "plugins")); json_next(&plugin);) {
        const char *id = json_string(arena, plugin.key);
        if (!json_bool(claude_setting(&s->settings, JSON_PATH("enabledPlugins", id)), false))
            continue;
        for (struct json_cursor copy = json_walk(plugin.value); json_next(&copy);) {
            const char *root = json_string(arena, json_get(copy.value, "installPath"));
            const char *project = json_string(arena, json_get(copy.value, "projectPath"));
            if (root[0] == '/' && (!is_set(project) || paths_contain(arena, project, folder)))
                search_plugin(s, root, str_cut(&(struct str){id, strlen(id)}, '@'), false);
        }
    }
}

struct skills claude_find_skills(struct arena *arena, const struct paths *paths, const char *folder) {
    folder = path_resolve(arena, NULL, folder);
    const char *host_folder = path_resolve(arena, NULL, claude_folder(arena, paths));
    struct search s = {
        arena, {.arena = arena}, .settings = claude_read_scopes(arena, host_folder, folder), .prefix = ""};

    /* Of two with one name, a personal one beats a project's, a nearer a farther, and a skill a command. */
    struct buf roots = {0};
    BUF_PUSH(&roots, const char *, host_folder);
    for (const char *at = folder; at[1] && !same_text(at, paths->home); at = file_folder(arena, at)) {
        BUF_PUSH(&roots, const char *, arena_printf(arena, "%s/.claude", at));
        if (file_exists(arena_printf(arena, "%s/.git", at)))
            break;
    }
    for (size_t i = 0; i < BUF_COUNT(&roots, const char *); i++)
        walk(&s, BUF_ITEMS(&roots, const char *)[i], "skills", 2, visit_skill);
    for (size_t i = 0; i < BUF_COUNT(&roots, const char *); i++)
        walk(&s, BUF_ITEMS(&roots, const char *)[i], "commands", COMMAND_DEPTH, visit_command);
    for (size_t i = 0; i < BUF_COUNT(&s.manifests, const char *); i++) {
        const char *root = BUF_ITEMS(&s.manifests, const char *)[i];
        search_plugin(&s, root, str_from(strrchr(root, '/') + 1), true);
    }
    search_installed_plugins(&s, host_folder, folder);

    buf_free(&roots);
    buf_free(&s.manifests);
    return skill_files_finish(&s.files);
}
