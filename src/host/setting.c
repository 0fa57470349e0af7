#include "host/setting.h"

#include "base/file.h"
#include "base/json_file.h"

#include <inttypes.h>
#include <unistd.h>

static const char *backup_path(const struct installation *plan, const struct item *item) {
    return arena_printf(plan->arena, "%s/backup-%016" PRIx64 ".json", plan->paths->data,
                        str_hash(str_from(item->path)));
}

enum item_state setting_state(const struct installation *plan, const struct item *item) {
    struct json_file file;
    struct error damaged;
    if (json_file_read(plan->arena, item->path, &file, &damaged) < 0)
        return str_contains(file.text, "/program/farebox") ? ITEM_IN_PLACE : ITEM_FOREIGN;
    struct json value = json_get(file.root, item->key);
    if (json_type(value) == JSON_ABSENT)
        return ITEM_MISSING;
    return same_text(json_string(plan->arena, json_get(value, "command")),
                     installation_command(plan, item->verb))
               ? ITEM_IN_PLACE
               : ITEM_FOREIGN;
}

int setting_add(const struct installation *plan, const struct item *item, struct error *err) {
    struct json_file file;
    const char *backup = backup_path(plan, item);
    unlink(backup);
    if (json_file_read(plan->arena, item->path, &file, err) < 0 ||
        (file_exists(item->path) && file_replace(backup, file.text, 0600, err) < 0) ||
        json_file_set(plan->arena, &file, JSON_PATH(item->key), item->content, err) < 0)
        return -1;
    return file_replace(item->path, file.text, 0600, err);
}

int setting_remove(const struct installation *plan, const struct item *item, struct error *err) {
    struct json_path member = JSON_PATH(item->key);
    const char *backup = backup_path(plan, item);
    struct json_file file;
    struct json_file old;
    if (json_file_read(plan->arena, item->path, &file, err) < 0 ||
        json_file_read(plan->arena, backup, &old, err) < 0)
        return -1;
    struct str original = old.text;
    if (json_file_set(plan->arena, &old, member, json_at(file.root, member).span, err) < 0)
        return -1;
    bool only_change = str_equal(old.text, file.text);
    if (only_change && !file_exists(backup))
        return unlink(item->path) == 0 ? 0 : fail_errno(err, "remove", item->path);
    if ((!only_change && json_file_remove(plan->arena, &file, member, err) < 0) ||
        file_replace(item->path, only_change ? original : file.text, 0600, err) < 0)
        return -1;
    unlink(backup);
    return 0;
}
