#include "host/setting.h"

#include "base/file.h"
#include "host/install.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

static const char *backup_path(const struct installation *plan, const char *path) {
    return arena_printf(plan->arena, "%s/backup-%016" PRIx64, plan->paths->data, str_hash(str_from(path)));
}

static int read_file(struct arena *arena, const char *path, struct setting_file *file, struct error *err) {
    struct buf text = {0};
    bool failed = file_read_text(path, &text, err) < 0 && errno != ENOENT && errno != ENOTDIR;
    *file = (struct setting_file){arena, path, buf_finish_str(&text, arena)};
    return failed ? -1 : 0;
}

static enum item_state state_in(const struct setting_file *file, const struct item *item) {
    struct error damaged;
    int state = item->setting.dialect->state(file, &item->setting, item->content, &damaged);
    if (state < 0)
        return str_contains(file->text, "farebox") ? ITEM_IN_PLACE : ITEM_FOREIGN;
    return (enum item_state)state;
}

enum item_state setting_state(const struct installation *plan, const struct item *item) {
    struct setting_file file;
    struct error unreadable;
    return read_file(plan->arena, item->path, &file, &unreadable) < 0 ? ITEM_FOREIGN : state_in(&file, item);
}

/* The first planned setting from `item` on that belongs in the same file as `recorded`, and is there. */
static const struct item *next_in(const struct setting_file *file, const struct item *recorded,
                                  const struct item *item) {
    while (item && !(item->kind == ITEM_SETTING && same_text(item->setting.file, recorded->setting.file) &&
                     state_in(file, item) == ITEM_IN_PLACE))
        item = item->next;
    return item;
}

bool settings_are_in(const struct installation *plan, const struct item *recorded) {
    struct setting_file file;
    struct error unreadable;
    return read_file(plan->arena, recorded->path, &file, &unreadable) == 0 &&
           next_in(&file, recorded, plan->planned);
}

int setting_add(const struct installation *plan, const struct item *item, struct error *err) {
    struct setting_file file;
    if (read_file(plan->arena, item->path, &file, err) < 0)
        return -1;
    if (!next_in(&file, item, plan->planned)) {
        const char *backup = backup_path(plan, item->path);
        unlink(backup);
        if (file_exists(item->path) && file_replace(backup, file.text, 0600, err) < 0)
            return -1;
    }
    if (item->setting.dialect->add(&file, &item->setting, item->content, err) < 0)
        return -1;
    return file_replace(item->path, file.text, 0600, err);
}

int settings_take_out(const struct installation *plan, const struct item *recorded, struct error *err) {
    const char *backup = backup_path(plan, recorded->path);
    struct setting_file found;
    struct setting_file original;
    if (read_file(plan->arena, recorded->path, &found, err) < 0 ||
        read_file(plan->arena, backup, &original, err) < 0)
        return -1;
    struct setting_file redone = original;
    struct setting_file undone = found;
    for (const struct item *item = next_in(&found, recorded, plan->planned); item;
         item = next_in(&found, recorded, item->next)) {
        const struct dialect *dialect = item->setting.dialect;
        if (dialect->remove(&undone, &item->setting, item->content, err) < 0 ||
            dialect->add(&redone, &item->setting, item->content, err) < 0)
            return -1;
    }
    bool only_ours = str_equal(redone.text, found.text);
    if (only_ours && !file_exists(backup))
        return unlink(found.path) == 0 ? 0 : fail_errno(err, "remove", found.path);
    if (file_replace(found.path, only_ours ? original.text : undone.text, 0600, err) < 0)
        return -1;
    unlink(backup);
    return 0;
}
