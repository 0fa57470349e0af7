#include "host/pi/pi.h"

#include "base/json_file.h"
#include "host/checkup.h"
#include "host/install.h"
#include "host/usual.h"

enum { OLDEST_TESTED = 1011000 };

const char *pi_folder(struct arena *arena, const struct paths *paths) {
    return pi_agent_folder(arena, paths->home);
}

/* Pi loads every folder here, so its settings stay as they are. */
void pi_plan_adapter(struct installation *plan) {
    const char *root =
        arena_printf(plan->arena, "%s/extensions/farebox", pi_folder(plan->arena, plan->paths));
    installation_add_adapter(plan, "pi", root, "the extension for Pi");
}

static void check_version(struct checkup *checkup) {
    const char *version = arena_copy(checkup->arena, usual_version(checkup, &pi_host));
    if (host_version_number(version) >= OLDEST_TESTED)
        checkup_add(checkup, pi_host.title, HEALTH_OK, "%s", version);
    else if (is_set(version))
        checkup_add(checkup, pi_host.title, HEALTH_PROBLEM,
                    "%s may lack events that the extension needs; run `pi update` for 1.11 or later",
                    version);
}

/* `pi config` turns an extension off with a "-" or "!" before its path. */
static const char *exclusion_in(struct arena *arena, struct json extensions) {
    for (struct json_cursor each = json_walk(extensions); json_next(&each);) {
        struct str entry = json_text(arena, each.value);
        if ((str_starts_with(entry, "-") || str_starts_with(entry, "!")) && str_contains(entry, "farebox"))
            return arena_copy(arena, entry);
    }
    return NULL;
}

void pi_diagnose(struct checkup *checkup) {
    const char *subject = "Pi settings";
    struct arena *arena = checkup->arena;
    check_version(checkup);
    const char *folder = pi_folder(arena, checkup->paths);
    checkup_encodings(checkup, folder, 0, "/settings.json");
    checkup_encodings(checkup, arena_printf(arena, "%s/agents", folder), 1, ".md");
    struct json settings = pi_settings_in(arena, folder);
    const char *exclusion = exclusion_in(arena, json_get(settings, "extensions"));
    if (exclusion)
        checkup_add(checkup, subject, HEALTH_PROBLEM,
                    "\"%s\" in %s/settings.json turns the extension off; remove it", exclusion, folder);
    struct str packages = json_get(settings, "packages").span;
    if (!str_contains(packages, "pi-subagents"))
        checkup_add(checkup, subject, HEALTH_NOTE,
                    "Pi has no subagents to route; `pi install npm:pi-subagents` adds them");
    if (str_contains(packages, "pi-jev-route"))
        checkup_add(checkup, subject, HEALTH_NOTE,
                    "pi-jev-route also routes subagents; `pi remove` it so that one router decides");
}
