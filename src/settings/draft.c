#include "settings/draft.h"

/* An edit that is never committed. */
static struct settings_edit trial(struct arena *arena, struct json_file file, struct error *err) {
    return (struct settings_edit){arena, .file = file, .lock = -1, .err = err};
}

/* Damaged text is an empty file. */
static struct json_file file_of(struct arena *arena, const char *text) {
    struct json_file file = {"the draft", .text = str_from(text)};
    struct error ignored;
    if (json_parse_relaxed(arena, file.text, &file.copy, &file.root, &ignored) < 0)
        return (struct json_file){.path = file.path};
    return file;
}

static bool is_empty(struct json object) {
    struct json_cursor member = json_walk(object);
    return !json_next(&member);
}

static void set_part(struct settings_edit *edit, const char *route, const char *part, const char *value) {
    settings_set(edit, arena_printf(edit->arena, "routes.%s.%s", route, part), value);
}

static void remove_part(struct settings_edit *edit, const char *route, const char *part) {
    for (struct json_path path = JSON_PATH("routes", route, part); path.count; path.count--) {
        if (is_empty(json_at(edit->file.root, path)))
            settings_remove(edit, path);
    }
}

static bool has_value(const struct policy *policy, const char *route, const char *part, const char *value) {
    struct route own = policy_own_route(policy, route);
    return same_text(value,
                     same_text(part, "model") ? or_else(own.model, "inherit") : effort_names[own.effort]);
}

typedef void part_change(struct settings_edit *edit, const char *route, const char *part, const char *value);

static void for_each_part(struct settings_edit *edit, struct json routes, part_change *change) {
    for (struct json_cursor route = json_walk(routes); json_next(&route);) {
        for (struct json_cursor part = json_walk(route.value); json_next(&part);)
            change(edit, json_string(edit->arena, route.key), json_string(edit->arena, part.key),
                   json_string(edit->arena, part.value));
    }
}

static void remove_if_unchanged(struct settings_edit *edit, const char *route, const char *part,
                                const char *value) {
    if (json_is(json_at(edit->file.root, JSON_PATH("routes", route, part)), value))
        remove_part(edit, route, part);
}

/* What the preset says anyway is not written, so that it stops counting as changed. */
static void put_in_force(struct settings_edit *edit, const char *route, const char *part, const char *value) {
    remove_part(edit, route, part);
    struct policy without = settings_policy(edit->arena, &edit->file);
    if (!has_value(&without, route, part, value))
        set_part(edit, route, part, value);
}

void draft_apply(const struct draft *draft, struct settings_edit *edit) {
    if (draft->preset)
        settings_set(edit, "preset", draft->preset);
    for_each_part(edit, file_of(edit->arena, draft->replaced).root, remove_if_unchanged);
    for_each_part(edit, json_get(file_of(edit->arena, draft->changes).root, "routes"), put_in_force);
}

int draft_policy(struct arena *arena, const struct draft *draft, const struct settings *settings,
                 struct policy *policy, struct error *err) {
    struct settings_edit edit = trial(arena, settings->file, err);
    draft_apply(draft, &edit);
    *policy = edit.failed ? settings->policy : settings_policy(arena, &edit.file);
    return edit.failed ? -1 : 0;
}

int draft_pick_preset(struct arena *arena, struct draft *draft, const struct settings *settings,
                      const char *name, struct error *err) {
    struct draft picked = {name, .replaced = arena_copy(arena, json_get(settings->file.root, "routes").span)};
    struct policy policy;
    if (draft_policy(arena, &picked, settings, &policy, err) < 0)
        return -1;
    bool in_force = same_text(name, settings->policy.preset) && !settings->policy.customised;
    *draft = in_force ? (struct draft){0} : picked;
    return 0;
}

int draft_set(struct arena *arena, struct draft *draft, const struct settings *settings, const char *route,
              const char *part, const char *value, struct error *err) {
    struct policy untouched;
    if (draft_policy(arena, &(struct draft){draft->preset, .replaced = draft->replaced}, settings, &untouched,
                     err) < 0)
        return -1;
    route = policy_own_route(&untouched, route).name;
    struct settings_edit changes = trial(arena, file_of(arena, draft->changes), err);
    set_part(&changes, route, part, value);
    if (has_value(&untouched, route, part, value))
        remove_part(&changes, route, part);
    if (changes.failed)
        return -1;
    draft->changes = is_empty(changes.file.root) ? NULL : arena_copy(arena, changes.file.text);
    return 0;
}
