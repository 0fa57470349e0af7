/* Installing the plugin, and checking that Hermes will load it. */
#include "host/hermes/hermes.h"

#include "base/file.h"
#include "host/checkup.h"
#include "host/install.h"
#include "host/usual.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

#define PLUGIN STR("\"farebox\"")
#define OLDEST_VERSION "0.19.0"

static struct str active_profile(struct arena *arena, const char *root) {
    struct buf text = {0};
    struct error none;
    file_read(arena_printf(arena, "%s/active_profile", root), SETTINGS_LIMIT, &text, &none);
    return str_trim(buf_finish_str(&text, arena));
}

const char *hermes_folder(struct arena *arena, const struct paths *paths) {
    const char *root = hermes_home(arena, paths->home);
    struct str profile = active_profile(arena, root);
    const char *active = arena_printf(arena, "%s/profiles/%.*s", root, STR_ARG(profile));
    return profile.len && !str_is(profile, "default") && file_exists(active) ? active : root;
}

static const char *settings_path(struct arena *arena, const struct paths *paths) {
    return arena_printf(arena, "%s/config.yaml", hermes_folder(arena, paths));
}

static struct host_setting plugin_list(const char *name) {
    return (struct host_setting){&yaml_dialect, "hermes", JSON_PATH("plugins", name), .in_list = true};
}

/* An item_state, or -1. */
static int state_in_list(struct arena *arena, const struct paths *paths, const char *list,
                         struct error *err) {
    const char *path = settings_path(arena, paths);
    struct buf text = {0};
    bool failed = file_read_text(path, &text, err) < 0 && errno != ENOENT;
    struct setting_file file = {arena, path, buf_finish_str(&text, arena)};
    struct host_setting setting = plugin_list(list);
    return failed ? -1 : yaml_dialect.state(&file, &setting, PLUGIN, err);
}

int hermes_check_settings(struct arena *arena, const struct paths *paths, struct error *err) {
    return state_in_list(arena, paths, "enabled", err) < 0 ? -1 : 0;
}

void hermes_plan_adapter(struct installation *plan) {
    struct arena *arena = plan->arena;
    const char *root = arena_printf(arena, "%s/plugins/farebox", hermes_folder(arena, plan->paths));
    installation_add_adapter(plan, "hermes", root, "the Hermes plugin");
    installation_add(
        plan, (struct item){ITEM_GENERATED, arena_printf(arena, "%s/__pycache__", root), .optional = true});
    installation_add(plan, (struct item){ITEM_SETTING, settings_path(arena, plan->paths), PLUGIN,
                                         "farebox in plugins.enabled", .setting = plugin_list("enabled")});
}

static void check_version(struct checkup *checkup) {
    struct str printed = usual_version(checkup, &hermes_host); /* "Hermes Agent v0.19.0 (DATE)", and more */
    struct str rest = str_skip(printed, str_find(printed, STR(" v")) + 2);
    struct str line = str_cut(&rest, '\n');
    const char *version = arena_copy(checkup->arena, str_cut(&line, ' '));
    long number = host_version_number(version);
    if (number >= host_version_number(OLDEST_VERSION))
        checkup_add(checkup, hermes_host.title, HEALTH_OK, "version %s", version);
    else if (number)
        checkup_add(checkup, hermes_host.title, HEALTH_PROBLEM,
                    "version %s is older than " OLDEST_VERSION "; run `hermes update`", version);
}

static bool is_in_safe_mode(struct arena *arena) {
    static const char *const truths[] = {"1", "true", "yes", "on"};
    const char *value = arena_copy(arena, str_trim(str_from(getenv("HERMES_SAFE_MODE"))));
    for (size_t i = 0; i < COUNT(truths); i++) {
        if (strcasecmp(value, truths[i]) == 0)
            return true;
    }
    return false;
}

void hermes_diagnose(struct checkup *checkup) {
    check_version(checkup);
    struct error reported_with_settings;
    if (state_in_list(checkup->arena, checkup->paths, "disabled", &reported_with_settings) == ITEM_IN_PLACE)
        checkup_add(checkup, hermes_host.title, HEALTH_PROBLEM,
                    "plugins.disabled in %s has farebox; run `hermes plugins enable farebox`",
                    settings_path(checkup->arena, checkup->paths));
    if (is_in_safe_mode(checkup->arena))
        checkup_add(checkup, hermes_host.title, HEALTH_PROBLEM,
                    "HERMES_SAFE_MODE keeps every plugin from loading; unset it");
}
