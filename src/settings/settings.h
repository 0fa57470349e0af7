#ifndef FAREBOX_SETTINGS_SETTINGS_H
#define FAREBOX_SETTINGS_SETTINGS_H

#include "base/json_file.h"
#include "coach/modes.h"
#include "context/picking.h"
#include "guard/modes.h"
#include "judge/remote.h"
#include "route/routes.h"

struct picking_settings {
    bool hints;
    bool is_lean; /* the host was started so, by `farebox start` */
    bool trims;   /* tools and skill listings */
    size_t most_tools;
    struct json always; /* the names of tools that are never deferred */
    struct pick_thresholds thresholds;
};

struct subagent_settings {
    struct json described; /* `models` */
    struct str instructions;
    const char *fallback;
    enum on_doubt on_doubt;
};

/** The user's config.json over the defaults. Nothing is ever read from a repository. */
struct settings {
    struct json_file file;
    bool enabled;
    bool notices;
    bool keep_prompt_text;
    size_t most_tools;
    struct policy policy;
    struct judge_settings judge;
    struct guard_settings guards;
    struct coach_settings coach;
    struct picking_settings picking;
    struct subagent_settings subagents;
};

/** Also puts the user's prices in force, for the whole process: they outlive `arena`. */
int settings_load(struct arena *arena, const char *path, struct settings *settings, struct error *err);

/** The user's value, or else the default; absent if there is neither. */
struct json settings_value(const struct settings *settings, struct json_path path);

/** The built-in presets and then the user's. NULL ends the list. */
const char *const *settings_preset_names(struct arena *arena, const struct settings *settings);

/** The policy of another preset, with the user's tiers and without their changes to routes. */
struct policy settings_preset(struct arena *arena, const struct settings *settings, const char *name);

struct picking_settings settings_picking(const struct settings *settings, bool is_lean);

/** The policy that a checked file puts in force. */
struct policy settings_policy(struct arena *arena, const struct json_file *file);

/** The judge in use, or the one called `name` if that is not NULL. */
int settings_judge(struct arena *arena, const struct settings *settings, const char *name,
                   struct judge_settings *judge, struct error *err);

/** The entry of `off_in` that covers `folder`, or NULL. */
const char *settings_off_in(struct arena *arena, const struct settings *settings, const char *folder);

/** Whether Farebox is on there. An unset `folder` is the current one. */
bool settings_on_in(struct arena *arena, const struct settings *settings, const char *folder);

/** Whether Farebox acts for the agent of that name, or of none, in a host. */
bool settings_on_for(const struct settings *settings, const char *host, const char *agent);

/** NULL if none is kept. */
const char *settings_usage_log(struct arena *arena, const struct settings *settings,
                               const struct paths *paths);

/** Changes to the file: all of them or none, and one process at a time. */
struct settings_edit {
    struct arena *arena;
    const char *path;
    struct json_file file;
    int lock;
    bool is_locked; /* even if the file then proved damaged */
    bool failed;
    struct error *err;
};

/* Once a step has failed the others do nothing, so only settings_commit need be checked. */
struct settings_edit settings_begin(struct arena *arena, const char *path, struct error *err);
/** `value` is as the user typed it. */
void settings_set(struct settings_edit *edit, const char *key, const char *value);
/** `value` must be of the setting's own type; null gives it its default again. */
void settings_put(struct settings_edit *edit, const char *key, struct json value);
void settings_remove(struct settings_edit *edit, struct json_path path);
int settings_commit(struct settings_edit *edit);

#endif
