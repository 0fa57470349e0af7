#include "console/welcome.h"

#include "base/file.h"
#include "base/process.h"
#include "console/browser.h"
#include "host/host.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

static bool is_wanted(const struct core *core, struct arena *arena, const struct event *event) {
    struct settings settings;
    struct error reported_elsewhere;
    return settings_load(arena, core->paths.config, &settings, &reported_elsewhere) == 0 &&
           settings_on_in(arena, &settings, event->folder) &&
           json_bool(settings_value(&settings, JSON_PATH("console", "welcome")), true);
}

int welcome_once(const struct core *core, struct arena *arena, const struct event *event, struct error *err) {
    if (event->kind != EVENT_START || !event->attended || !event->host->welcomes)
        return 0;
    const char *path = arena_printf(arena, "%s/welcomed", core->paths.console);
    if (file_exists(path) || !browser_is_at_hand(arena) || !is_wanted(core, arena, event))
        return 0;
    if (file_make_folder(core->paths.console, err) < 0)
        return -1;
    /* Of two hosts that start together, only one makes the mark. */
    int mark = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (mark < 0)
        return errno == EEXIST ? 0 : fail_errno(err, "write", path);
    close(mark);
    return process_detach((const char *[]){core->paths.program, "console", "welcome", NULL}, -1, err);
}
