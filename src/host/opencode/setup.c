/* One installation for both versions, and what can keep it from working. */
#include "host/opencode/opencode.h"

#include "base/file.h"
#include "host/checkup.h"
#include "host/install.h"

#include <stdlib.h>

/* Version 2 loads the folder by itself. Version 1 loads only files, and version 2 wants `setup` of those. */
static const char loader[] = "// Written by `farebox init`, for OpenCode 1.\n"
                             "import { server } from './farebox/server1.js'\n\n"
                             "export default { id: 'farebox-for-version-1', server, setup() {} }\n";

/*
 * Once it has any plugin, version 1 waits at each start until npm has given its folder a library that
 * Farebox does not use: for minutes, offline. It takes this lock and a node_modules to mean that it has.
 */
static const char stand_in_lock[] = "{\"name\":\"farebox-stand-in\",\"packages\":{\"\":{\"dependencies\":"
                                    "{\"@opencode-ai/plugin\":\"*\"}}}}\n";

const char *opencode_folder(struct arena *arena, const struct paths *paths) {
    const char *config = or_else(getenv("XDG_CONFIG_HOME"), arena_printf(arena, "%s/.config", paths->home));
    return or_else(getenv("OPENCODE_CONFIG_DIR"), arena_printf(arena, "%s/opencode", config));
}

static const char *path_of(struct arena *arena, const struct paths *paths, const char *name) {
    return arena_printf(arena, "%s/%s", opencode_folder(arena, paths), name);
}

/* Not tui.json, whose being there would stop OpenCode from moving older settings into it. */
static const char *settings_path(struct arena *arena, const struct paths *paths) {
    return path_of(arena, paths, "tui.jsonc");
}

int opencode_check_settings(struct arena *arena, const struct paths *paths, struct error *err) {
    struct json_file file;
    return json_file_read(arena, settings_path(arena, paths), &file, err);
}

static bool has_stand_in(struct arena *arena, const struct paths *paths) {
    struct buf text = {0};
    struct error none;
    file_read(path_of(arena, paths, "package-lock.json"), SETTINGS_LIMIT, &text, &none);
    return str_is(buf_finish_str(&text, arena), stand_in_lock);
}

static bool note_script(void *found, const char *path, const struct stat *status) {
    (void)status;
    struct str name = str_from(path);
    *(bool *)found |= (str_ends_with(name, ".js") || str_ends_with(name, ".ts")) &&
                      !str_ends_with(name, "/plugins/farebox.js");
    return true;
}

/* The user's own tools and plugins may import the library. */
static bool has_scripts(struct arena *arena, const struct paths *paths) {
    static const char *const folders[] = {"tool", "tools", "plugin", "plugins"};
    bool found = false;
    for (size_t i = 0; i < COUNT(folders); i++)
        file_walk(path_of(arena, paths, folders[i]), 0, note_script, &found);
    return found;
}

static void add_file(struct installation *plan, const char *name, const char *content, const char *about) {
    installation_add(plan, (struct item){ITEM_FILE, path_of(plan->arena, plan->paths, name),
                                         str_from(content), .about = about});
}

static void disown(struct installation *plan, const char *path) {
    struct item **link = &plan->recorded;
    while (*link && !same_text((*link)->path, path))
        link = &(*link)->next;
    if (*link)
        *link = (*link)->next;
}

static void plan_stand_in(struct installation *plan) {
    const char *about = "what keeps OpenCode 1 from waiting for npm";
    const char *lock = path_of(plan->arena, plan->paths, "package-lock.json");
    if (has_stand_in(plan->arena, plan->paths) ||
        !(file_exists(lock) || has_scripts(plan->arena, plan->paths))) {
        add_file(plan, "package-lock.json", stand_in_lock, about);
        add_file(plan, "node_modules/.farebox", "", about);
    } else {
        disown(plan, lock); /* npm may have written over ours */
    }
}

void opencode_plan_adapter(struct installation *plan) {
    struct arena *arena = plan->arena;
    const struct paths *paths = plan->paths;
    installation_add_adapter(plan, "opencode", path_of(arena, paths, "plugins/farebox"),
                             "the OpenCode plugin");
    add_file(plan, "plugins/farebox.js", loader, "what loads it in OpenCode 1");
    installation_add(plan,
                     (struct item){ITEM_SETTING, settings_path(arena, paths), STR("\"./plugins/farebox\""),
                                   "/route and the status line in OpenCode 1",
                                   .setting = {&json_dialect, "opencode-tui", JSON_PATH("plugin"), true}});
    plan_stand_in(plan);
}

enum { OLDEST_1 = 1019000, FIRST_2 = 2000000, OLDEST_2 = 2002000 };

/* Returns its number; 0 if that is unknown. */
static long check_version(struct checkup *checkup) {
    struct str printed = usual_version(checkup, &opencode_host);
    if (!printed.len)
        return 0;
    /* "1.19.5", or "opencode v2.2.5". */
    const char *version = arena_copy(checkup->arena, str_cut_last(&printed, 'v'));
    long number = host_version_number(version);
    if (number && number < (number < FIRST_2 ? OLDEST_1 : OLDEST_2))
        checkup_add(checkup, opencode_host.title, HEALTH_NOTE,
                    "%s is older than the plugin was made for (1.19 and 2.2); run `opencode upgrade`",
                    version);
    else
        checkup_add(checkup, opencode_host.title, HEALTH_OK, "version %s", version);
    return number;
}

void opencode_diagnose(struct checkup *checkup) {
    struct arena *arena = checkup->arena;
    const struct paths *paths = checkup->paths;
    if (check_version(checkup) < FIRST_2 && opencode_flag("OPENCODE_PURE"))
        checkup_add(checkup, opencode_host.title, HEALTH_PROBLEM,
                    "OPENCODE_PURE keeps it from loading any plugin; unset it");
    if (has_stand_in(arena, paths) && has_scripts(arena, paths))
        checkup_add(checkup, opencode_host.title, HEALTH_NOTE,
                    "if your own tools or plugins import @opencode-ai/plugin, delete %s to have it installed",
                    paths_shorten(arena, paths, path_of(arena, paths, "package-lock.json")));
}
