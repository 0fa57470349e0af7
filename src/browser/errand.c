#include "browser/errand.h"

#include "base/clock.h"

static struct json setting(const struct settings *settings, const char *key) {
    return settings_value(settings, JSON_PATH("browser", key));
}

static const char *path_setting(struct arena *arena, const struct settings *settings, const char *key,
                                const char *home) {
    const char *path = json_string(arena, setting(settings, key));
    return str_starts_with(str_from(path), "~/") ? arena_printf(arena, "%s%s", home, path + 1) : path;
}

struct browser_task errand_usual(struct arena *arena, const struct settings *settings, const char *home) {
    return (struct browser_task){
        .tab = {.program = path_setting(arena, settings, "program", home),
                .profile = path_setting(arena, settings, "profile", home),
                .visible = json_bool(setting(settings, "visible"), false)},
        .most_steps = (int)json_integer(setting(settings, "steps"), 1),
        .limit_ms = json_integer(setting(settings, "seconds"), 1) * SECOND_MS,
        .other_sites = setting(settings, "sites"),
    };
}

int errand_run(struct arena *arena, const struct browser_task *task, struct browser_result *result,
               struct error *err) {
    if (!str_trim(task->goal).len)
        return fail(err, "the goal is empty; say what to do");
    if (task->goal.len > LONGEST_GOAL)
        return fail(err, "the goal is over %d bytes; give one step of it at a time", LONGEST_GOAL);
    int status = task_run(arena, task, result, err);
    journal_write(task->panel->journal, task->panel->core);
    return status;
}
