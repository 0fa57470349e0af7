/* Editing a settings file in place must give what jansson gives by editing its tree. */
#include "fuzz/fuzz.h"

#include "base/json_file.h"
#include "fuzz/targets/peer.h"

enum edit { EDIT_SET, EDIT_APPEND, EDIT_REMOVE, EDIT_REMOVE_ITEM, EDIT_COUNT };

static json_t *tree_of(const struct json_file *file) {
    struct str text = file->root.span.len ? file->root.span : STR("{}");
    return json_loadb(text.ptr, text.len, JSON_DECODE_INT_AS_REAL, NULL);
}

static void edit_tree(json_t *tree, enum edit edit, struct json_path path, size_t item) {
    for (size_t i = 0; i + 1 < path.count; i++) {
        if (edit <= EDIT_APPEND && !PEER_IS(json_object_get(tree, path.keys[i]), OBJECT))
            json_object_set_new(tree, path.keys[i], json_object());
        tree = json_object_get(tree, path.keys[i]);
    }
    const char *key = path.keys[path.count - 1];
    if (edit == EDIT_APPEND && !PEER_IS(json_object_get(tree, key), ARRAY))
        json_object_set_new(tree, key, json_array());
    if (edit == EDIT_SET)
        json_object_set_new(tree, key, json_true());
    else if (edit == EDIT_APPEND)
        json_array_append_new(json_object_get(tree, key), json_true());
    else if (edit == EDIT_REMOVE)
        json_object_del(tree, key);
    else
        json_array_remove(json_object_get(tree, key), item);
}

static int edit_file(struct arena *arena, struct json_file *file, enum edit edit, struct json_path path,
                     size_t item) {
    struct error err;
    if (edit <= EDIT_APPEND)
        return (edit == EDIT_SET ? json_file_set : json_file_append)(arena, file, path, STR("true"), &err);
    if (edit == EDIT_REMOVE)
        return json_file_remove(arena, file, path, &err);
    struct json list = json_at(file->root, path);
    for (struct json_cursor each = json_walk(list); !each.in_object && json_next(&each); item--)
        if (item == 0)
            return json_file_remove_item(arena, file, list, each.value, &err);
    return 0;
}

/* What `uninstall` relies on. */
static void check_undoing(struct arena *arena, struct json_file file) {
    struct str before = file.text;
    struct json_cursor first = json_walk(file.root);
    if (!json_next(&first) || json_get(file.root, "new").span.len)
        return;
    REQUIRE(edit_file(arena, &file, EDIT_SET, JSON_PATH("new"), 0) == 0);
    REQUIRE(edit_file(arena, &file, EDIT_REMOVE, JSON_PATH("new"), 0) == 0);
    REQUIRE(str_equal(file.text, before));
}

/* The input is a line of edits, a byte for each, and then the file. */
void fuzz_json_edit(struct arena *arena, struct str input) {
    enum { MOST_EDITS = 8 };
    static const struct json_path paths[] = {{{"a"}, 1}, {{"b"}, 1}, {{"a", "b"}, 2}, {{"a", "b", "c"}, 3}};
    struct str edits = str_slice(str_cut(&input, '\n'), 0, MOST_EDITS);
    struct json_file file;
    struct error err;
    if (json_file_parse(arena, "settings.json", input, &file, &err) < 0) {
        REQUIRE(str_starts_with(str_from(err.message), "settings.json: line "));
        return;
    }
    check_undoing(arena, file);
    json_t *expected = tree_of(&file);
    for (size_t i = 0; i < edits.len; i++) {
        size_t code = (unsigned char)edits.ptr[i];
        enum edit edit = (enum edit)(code % EDIT_COUNT);
        struct json_path path = paths[code / EDIT_COUNT % COUNT(paths)];
        size_t item = code / EDIT_COUNT / COUNT(paths) % 3;
        REQUIRE(edit_file(arena, &file, edit, path, item) == 0);
        if (!expected)
            continue;
        edit_tree(expected, edit, path, item);
        json_t *actual = tree_of(&file);
        REQUIRE(json_equal(actual, expected));
        json_decref(actual);
    }
    json_decref(expected);
}
