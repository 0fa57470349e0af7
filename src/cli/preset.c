#include "cli/command.h"

#include "settings/schema.h"
#include "view/status.h"

static void add_presets(struct view *table, const struct settings *settings, struct json presets,
                        struct json but_not) {
    for (struct json_cursor preset = json_walk(presets); json_next(&preset);) {
        const char *name = json_string(table->arena, preset.key);
        if (json_get(but_not, name).span.len)
            continue;
        bool in_use = same_text(name, settings->policy.preset);
        struct view *row = view_row(table);
        view_flag(row, "in_use", NULL, in_use, in_use ? "*" : "");
        view_text(row, "name", NULL, name)->tone = in_use ? TONE_STRONG : TONE_PLAIN;
        view_text(row, "about", NULL, json_string(table->arena, json_get(preset.value, "about")));
    }
}

static int list(struct call *call) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    struct view *table = view_table(call->report, "presets", NULL);
    struct json built_in = json_get(schema_defaults(), "presets");
    add_presets(table, &settings, built_in, (struct json){0});
    add_presets(table, &settings, json_get(settings.file.root, "presets"), built_in);
    return COMMAND_DONE;
}

static int run(struct call *call) {
    if (call->word_count == 0)
        return list(call);
    struct settings_edit edit = call_edit(call);
    struct json replaced = json_get(edit.file.root, "routes");
    settings_set(&edit, "preset", call->words[0]);
    settings_remove(&edit, JSON_PATH("routes"));
    struct settings settings;
    if (settings_commit(&edit) < 0 || call_settings(call, &settings) < 0)
        return COMMAND_FAILED;

    const char *name = settings.policy.preset;
    const char *about =
        json_string(call->arena, settings_value(&settings, JSON_PATH("presets", name, "about")));
    view_text(call->report, "preset", NULL, name)->text =
        arena_printf(call->arena, "Preset %s%s%s.", name, *about ? ". " : "", about);
    routes_view(call->report, &settings.policy);
    for (struct json_cursor route = json_walk(replaced); json_next(&route);)
        view_line(call->report, TONE_DIM, "It replaces your %s route: model %s, effort %s.",
                  json_string(call->arena, route.key),
                  or_else(json_string(call->arena, json_get(route.value, "model")), "unchanged"),
                  or_else(json_string(call->arena, json_get(route.value, "effort")), "unchanged"));
    if (!settings.enabled)
        view_line(call->report, TONE_WARNING, "Farebox is off until `%s on`.", call_prefix(call));
    return COMMAND_DONE;
}

const struct command command_preset = {"preset", "[NAME]", "List the presets, or use one",
                                       run,      ANYWHERE, .most_words = 1};
