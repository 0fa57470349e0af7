#include "host/claude/claude.h"

#include "base/json_file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "host/checkup.h"
#include "host/install.h"
#include "host/usual.h"

/* Claude Code loads a plugin from a folder under skills/, so that changes none of its own files. */

static const char *settings_path(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/settings.json", claude_folder(arena, paths));
}

static int read_host_settings(struct arena *arena, const struct paths *paths, struct json_file *file,
                              struct error *err) {
    const char *path = settings_path(arena, paths);
    if (json_file_read(arena, path, file, err) < 0)
        return -1;
    /* Claude Code ignores the whole file for one comment or trailing comma. */
    struct str text = str_without_bom(file->text);
    struct json strict;
    return str_trim(text).len && json_parse(text, &strict, err) < 0 ? fail_within(err, "%s", path) : 0;
}

int claude_check_settings(struct arena *arena, const struct paths *paths, struct error *err) {
    struct json_file settings;
    struct error cause;
    if (read_host_settings(arena, paths, &settings, &cause) == 0)
        return 0;
    return fail(err, "%s. Claude Code ignores this file until it is plain JSON; mend it and try again",
                cause.message);
}

static void plan_status_line(struct installation *plan) {
    enum { REFRESH_SECONDS = 30 }; /* for the cache's timer */
    struct buf value = {0};
    buf_add_text(&value, "{\"type\": \"command\", \"command\": ");
    json_add_quoted(&value, str_from(installation_command(plan, "statusline")));
    buf_printf(&value, ", \"refreshInterval\": %d}", REFRESH_SECONDS);
    installation_add(plan,
                     (struct item){ITEM_SETTING, settings_path(plan->arena, plan->paths),
                                   str_from(buf_finish(&value, plan->arena)),
                                   "a status line with the route, cache, context and cost", true,
                                   .setting = {&json_dialect, "claude", .key = JSON_PATH("statusLine")}});
}

void claude_plan_adapter(struct installation *plan) {
    struct arena *arena = plan->arena;
    const char *root = arena_printf(arena, "%s/skills/farebox", claude_folder(arena, plan->paths));
    const char *about = "the plugin for Claude Code";
    installation_add(plan, (struct item){ITEM_LINK, arena_printf(arena, "%s/farebox", root),
                                         str_from(plan->program), .about = about});
    installation_add_adapter(plan, "claude", root, about);
    static const char *const generated[] = {".claude-plugin/types", "tsconfig.json"};
    for (size_t i = 0; i < COUNT(generated); i++)
        installation_add(plan, (struct item){ITEM_GENERATED, arena_printf(arena, "%s/%s", root, generated[i]),
                                             .optional = true});
    plan_status_line(plan);
}

static void check_version(struct checkup *checkup) {
    const char *title = claude_host.title;
    struct str said = usual_version(checkup, &claude_host);
    if (!said.len)
        return;
    const char *text = arena_copy(checkup->arena, str_cut(&said, ' '));
    long version = host_version_number(text);
    if (!version)
        checkup_add(checkup, title, HEALTH_NOTE, "its version is unknown: %s", text);
    else if (version < CLAUDE_LOADS_PLUGIN_FOLDERS)
        checkup_add(checkup, title, HEALTH_PROBLEM, "%s is too old to load the plugin; run `claude update`",
                    text);
    else if (version < CLAUDE_LOADS_MODS)
        checkup_add(checkup, title, HEALTH_NOTE,
                    "%s has no mods, so only subagents are routed; run `claude update`", text);
    else
        checkup_add(checkup, title, HEALTH_OK, "%s", text);
}

static void check_definitions(struct checkup *checkup, const char *folder) {
    enum { AGENT_DEPTH = 4 };
    checkup_encodings(checkup, arena_printf(checkup->arena, "%s/agents", folder), AGENT_DEPTH, ".md");
    checkup_encodings(checkup, arena_printf(checkup->arena, "%s/skills", folder), 1, "/SKILL.md");
}

void claude_diagnose(struct checkup *checkup) {
    const char *subject = "Claude Code settings";
    check_version(checkup);
    const char *user = path_resolve(checkup->arena, NULL, claude_folder(checkup->arena, checkup->paths));
    const char *project = path_resolve(checkup->arena, NULL, ".claude");
    check_definitions(checkup, user);
    if (!same_text(user, project))
        check_definitions(checkup, project);
    struct json_file settings;
    struct error err;
    if (read_host_settings(checkup->arena, checkup->paths, &settings, &err) < 0)
        return; /* claude_check_settings reports it */
    if (json_bool(json_get(settings.root, "disableAllHooks"), false))
        checkup_add(checkup, subject, HEALTH_PROBLEM, "disableAllHooks in %s stops Farebox; remove it",
                    settings.path);
    if (!json_bool(json_at(settings.root, JSON_PATH("enabledPlugins", "farebox@skills-dir")), true))
        checkup_add(checkup, subject, HEALTH_PROBLEM,
                    "the plugin is disabled; run `claude plugin enable farebox@skills-dir`");
}
