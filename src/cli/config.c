#include "cli/history.h"

#include "base/json_write.h"
#include "money/price.h"
#include "settings/schema.h"

/* A value as it would be typed, and in JSON without the file's spacing. */
static struct view *add_value(struct view *parent, const char *key, const char *label, struct json value) {
    struct arena *arena = parent->arena;
    if (json_type(value) == JSON_STRING || json_type(value) == JSON_ABSENT)
        return view_text(parent, key, label, value.span.len ? json_string(arena, value) : NULL);
    struct buf json = {0};
    if (json_type(value) == JSON_ARRAY) {
        json_open_array(&json, NULL);
        for (struct json_cursor item = json_walk(value); json_next(&item);)
            json_put_raw(&json, NULL, item.value.span);
        json_close_array(&json);
    } else {
        buf_add(&json, value.span);
    }
    const char *text = buf_finish(&json, arena);
    return view_json(parent, key, label, text, text);
}

/* Adds each setting in `group` that `except` lacks. */
static void add_group(struct view *list, const char *prefix, struct json group, struct json except,
                      enum tone tone) {
    for (struct json_cursor member = json_walk(group); json_next(&member);) {
        const char *name = json_string(list->arena, member.key);
        const char *key = arena_printf(list->arena, "%s%s", prefix, name);
        if (tone == TONE_DIM && same_text(key, "presets"))
            continue; /* `preset` shows the built-in ones */
        if (json_type(member.value) == JSON_OBJECT)
            add_group(list, arena_printf(list->arena, "%s.", key), member.value, json_get(except, name),
                      tone);
        else if (json_type(json_get(except, name)) == JSON_ABSENT)
            add_value(list, key, key, member.value)->tone = tone;
    }
}

static int list_values(struct call *call) {
    struct settings settings;
    if (call_settings(call, &settings) < 0)
        return COMMAND_FAILED;
    const char *path = call->core->paths.config;
    view_datum(call->report, "path", path);
    struct view *list =
        view_group(call->report, "settings", paths_shorten(call->arena, &call->core->paths, path));
    add_group(list, "", settings.file.root, (struct json){0}, TONE_PLAIN);
    add_group(list, "", schema_defaults(), settings.file.root, TONE_DIM);
    return COMMAND_DONE;
}

static int list_keys(struct call *call) {
    struct view *table = view_table(call->report, "keys", NULL);
    for (size_t i = 0; i < schema_count; i++) {
        struct view *row = view_row(table);
        view_text(row, "key", NULL, schema[i].key);
        view_text(row, "about", NULL, schema[i].about);
    }
    return COMMAND_DONE;
}

static int run(struct call *call) {
    bool unset = call_option(call, "--unset");
    if (call_option(call, "--keys"))
        return list_keys(call);
    if (unset && call->word_count != 1)
        return fail(&call->err, "--unset takes one KEY and no value");
    if (call->word_count == 0)
        return list_values(call);

    const char *key = call->words[0];
    struct json_path path;
    if (!schema_find(call->arena, key, &path, &call->err))
        return COMMAND_FAILED;
    if (unset || call->word_count == 2) {
        struct settings_edit edit = call_edit(call);
        if (unset)
            settings_remove(&edit, path);
        else
            settings_set(&edit, key, call->words[1]);
        if (settings_commit(&edit) < 0)
            return COMMAND_FAILED;
    }
    struct settings settings;
    if (call_settings(call, &settings) < 0 ||
        (same_text(key, "keep_prompt_text") && call_follow_text_setting(call, &settings) < 0))
        return COMMAND_FAILED;
    add_value(call->report, key, call->word_count == 2 || unset ? key : NULL,
              settings_value(&settings, path));
    struct price price;
    if (call->word_count == 2 && same_text(path.keys[0], "prices") && !price_find(path.keys[1], &price))
        view_line(call->report, TONE_DIM,
                  "%s is not in the price table, so it needs both an input and an output price.",
                  path.keys[1]);
    return COMMAND_DONE;
}

static const struct command_option options[] = {
    {"--unset", NULL, "Give KEY its default again"},
    {"--keys", NULL, "List every key, with what it does"},
    {0},
};

const struct command command_config = {
    "config",        "[KEY [VALUE]]",    "Show or change the settings", run, ANYWHERE,
    .most_words = 2, .options = options,
};
