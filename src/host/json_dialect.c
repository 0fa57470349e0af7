/* Settings in a JSON file, which may have comments. */
#include "host/setting.h"

static int parse(const struct setting_file *file, struct json_file *parsed, struct error *err) {
    return json_file_parse(file->arena, file->path, file->text, parsed, err);
}

/* A value that runs a command is Farebox's whatever the user has tuned beside that. */
static bool is_ours(struct arena *arena, struct json found, struct json ours) {
    struct json command = json_get(ours, "command");
    if (command.span.len)
        return json_is(json_get(found, "command"), json_string(arena, command));
    if (json_get(ours, "hooks").span.len) {
        struct json_cursor theirs = json_walk(json_get(found, "hooks"));
        struct json_cursor mine = json_walk(json_get(ours, "hooks"));
        return json_next(&theirs) && json_next(&mine) && is_ours(arena, theirs.value, mine.value);
    }
    return json_type(ours) == JSON_STRING ? json_is(found, json_string(arena, ours))
                                          : str_equal(found.span, ours.span);
}

static struct json our_item(struct arena *arena, struct json list, struct str value) {
    for (struct json_cursor item = json_walk(list); json_next(&item);) {
        if (is_ours(arena, item.value, (struct json){value}))
            return item.value;
    }
    return (struct json){0};
}

static int state(const struct setting_file *file, const struct host_setting *setting, struct str value,
                 struct error *err) {
    struct json_file parsed;
    if (parse(file, &parsed, err) < 0)
        return -1;
    struct json found = json_at(parsed.root, setting->key);
    if (json_type(found) == JSON_ABSENT)
        return ITEM_MISSING;
    if (setting->in_list && json_type(found) == JSON_ARRAY)
        return our_item(file->arena, found, value).span.len ? ITEM_IN_PLACE : ITEM_MISSING;
    return !setting->in_list && is_ours(file->arena, found, (struct json){value}) ? ITEM_IN_PLACE
                                                                                  : ITEM_FOREIGN;
}

static int add(struct setting_file *file, const struct host_setting *setting, struct str value,
               struct error *err) {
    struct json_file parsed;
    if (parse(file, &parsed, err) < 0 || (setting->in_list ? json_file_append : json_file_set)(
                                             file->arena, &parsed, setting->key, value, err) < 0)
        return -1;
    file->text = parsed.text;
    return 0;
}

static bool is_empty(const struct json_file *file, struct json container) {
    struct str spelled = str_skip(file->text, (size_t)(container.span.ptr - file->copy.ptr));
    return str_trim(str_slice(spelled, 1, container.span.len - 1)).len == 0;
}

static int take_out(struct setting_file *file, const struct host_setting *setting, struct str value,
                    struct error *err) {
    struct json_file parsed;
    struct json_path key = setting->key;
    if (parse(file, &parsed, err) < 0)
        return -1;
    struct json list = json_at(parsed.root, key);
    int status = setting->in_list ? json_file_remove_item(file->arena, &parsed, list,
                                                          our_item(file->arena, list, value), err)
                                  : json_file_remove(file->arena, &parsed, key, err);
    /* What held nothing else goes too. */
    for (key.count -= !setting->in_list;
         status == 0 && key.count && is_empty(&parsed, json_at(parsed.root, key)); key.count--)
        status = json_file_remove(file->arena, &parsed, key, err);
    file->text = parsed.text;
    return status;
}

const struct dialect json_dialect = {state, add, take_out};
