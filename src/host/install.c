#include "host/install.h"

#include "base/file.h"
#include "base/json_file.h"
#include "base/json_write.h"
#include "host/setting.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *const kind_names[ITEM_KIND_COUNT] = {"file",   "program",   "link",
                                                        "folder", "generated", "setting"};

static const char *manifest_path(const struct installation *plan) {
    return arena_printf(plan->arena, "%s/installed.json", plan->paths->data);
}

static struct item *find(struct item *items, const char *path) {
    while (items && !same_text(items->path, path))
        items = items->next;
    return items;
}

static void append(struct arena *arena, struct item **list, struct item item) {
    while (*list)
        list = &(*list)->next;
    *list = ARENA_NEW(arena, struct item, 1);
    **list = item;
    (*list)->next = NULL;
}

int installation_begin(struct arena *arena, const struct paths *paths, struct installation *plan,
                       struct error *err) {
    *plan = (struct installation){
        .arena = arena,
        .paths = paths,
        .program = arena_printf(arena, "%s/program/farebox", paths->data),
        .model = arena_printf(arena, "%s/program/farebox.model", paths->data),
    };
    struct json_file manifest;
    if (json_file_read(arena, manifest_path(plan), &manifest, err) < 0)
        return -1;
    for (struct json_cursor entry = json_walk(manifest.root); json_next(&entry);) {
        int kind = json_index(entry.value, kind_names, ITEM_KIND_COUNT);
        if (kind >= 0)
            append(arena, &plan->recorded,
                   (struct item){(enum item_kind)kind, .path = json_string(arena, entry.key)});
    }
    return 0;
}

void installation_end(struct installation *plan) {
    for (size_t i = 0; i < COUNT(plan->mapped); i++)
        file_unmap(plan->mapped[i]);
}

static bool links_to(const char *path, struct str target) {
    char found[PATH_MAX];
    ssize_t len = readlink(path, found, sizeof(found));
    return len > 0 && str_equal((struct str){found, (size_t)len}, target);
}

static enum item_state state_of(const struct installation *plan, const struct item *item) {
    if (item->kind == ITEM_SETTING) {
        /* One that the user has taken out again is not put back. */
        enum item_state state = setting_state(plan, item);
        return state == ITEM_MISSING && find(plan->recorded, item->path) ? ITEM_FOREIGN : state;
    }
    if (item->kind == ITEM_GENERATED)
        return file_exists(item->path) && !find(plan->recorded, item->path) ? ITEM_FOREIGN : ITEM_IN_PLACE;
    if (!file_exists(item->path))
        return ITEM_MISSING;
    if (item->kind == ITEM_LINK)
        return links_to(item->path, item->content) ? ITEM_IN_PLACE : ITEM_FOREIGN;
    struct str found;
    struct error ignored;
    bool same = file_map(item->path, &found, &ignored) == 0 && str_equal(found, item->content);
    file_unmap(found);
    if (same && (item->kind != ITEM_PROGRAM || access(item->path, X_OK) == 0))
        return ITEM_IN_PLACE;
    bool ours = find(plan->recorded, item->path) || str_starts_with(str_from(item->path), plan->paths->data);
    return ours ? ITEM_DIFFERENT : ITEM_FOREIGN;
}

const char *installation_command(const struct installation *plan, const char *verb) {
    struct buf command = {0};
    buf_add_shell_quoted(&command, plan->program);
    buf_printf(&command, " %s", verb);
    return buf_finish(&command, plan->arena);
}

void installation_add(struct installation *plan, struct item item) {
    item.state = state_of(plan, &item);
    append(plan->arena, &plan->planned, item);
}

int installation_add_program(struct installation *plan, struct error *err) {
    if (file_map(plan->paths->program, &plan->mapped[0], err) < 0)
        return -1;
    installation_add(plan,
                     (struct item){ITEM_PROGRAM, plan->program, plan->mapped[0], .about = "the program"});
    struct error optional;
    if (file_map(plan->paths->model, &plan->mapped[1], &optional) == 0)
        installation_add(
            plan, (struct item){ITEM_FILE, plan->model, plan->mapped[1], .about = "the built-in judge"});
    installation_add(
        plan, (struct item){ITEM_LINK, arena_printf(plan->arena, "%s/.local/bin/farebox", plan->paths->home),
                            str_from(plan->program), "the farebox command", .optional = true});
    return 0;
}

int installation_check(const struct installation *plan, struct error *err) {
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->state == ITEM_FOREIGN && !item->optional)
            return fail(err, "%s is in the way, and Farebox did not write it; move it and try again",
                        item->path);
    }
    return 0;
}

/* Outermost first, which removal reverses. */
static void record_missing_folders(struct installation *plan, const char *path) {
    const char *folder = file_folder(plan->arena, path);
    if (file_exists(folder) || find(plan->recorded, folder))
        return;
    record_missing_folders(plan, folder);
    append(plan->arena, &plan->recorded, (struct item){ITEM_FOLDER, .path = folder});
}

static int save_manifest(const struct installation *plan, struct error *err) {
    struct buf text = {0};
    json_open_object(&text, NULL);
    for (const struct item *item = plan->recorded; item; item = item->next)
        json_put_string(&text, item->path, kind_names[item->kind]);
    json_close_object(&text);
    buf_add_char(&text, '\n');
    int status = file_replace(manifest_path(plan), buf_str(&text), 0600, err);
    buf_free(&text);
    return status;
}

static int put_in_place(const struct installation *plan, const struct item *item, struct error *err) {
    struct arena *arena = plan->arena;
    if (file_make_folder(file_folder(arena, item->path), err) < 0)
        return -1;
    if (item->kind == ITEM_SETTING)
        return setting_add(plan, item, err);
    if (item->kind == ITEM_LINK)
        return symlink(arena_copy(arena, item->content), item->path) == 0
                   ? 0
                   : fail_errno(err, "link", item->path);
    /* A new file, never a rewrite, so that a running copy keeps the old one. */
    if (file_replace(item->path, item->content, item->kind == ITEM_PROGRAM ? 0700 : 0600, err) < 0)
        return -1;
    return item->kind != ITEM_PROGRAM || chmod(item->path, 0700) == 0
               ? 0
               : fail_errno(err, "change the mode of", item->path);
}

int installation_apply(struct installation *plan, bool settings, struct error *err) {
    if (file_make_folder(plan->paths->data, err) < 0)
        return -1;
    /* The manifest comes first, so that an interrupted install can be repeated or undone. */
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->state == ITEM_FOREIGN || (item->kind == ITEM_SETTING) != settings)
            continue;
        if (item->kind != ITEM_GENERATED)
            record_missing_folders(plan, item->path);
        if (!find(plan->recorded, item->path))
            append(plan->arena, &plan->recorded, *item);
    }
    if (save_manifest(plan, err) < 0)
        return -1;
    for (const struct item *item = plan->planned; item; item = item->next) {
        bool due = (item->state == ITEM_MISSING || item->state == ITEM_DIFFERENT) &&
                   (item->kind == ITEM_SETTING) == settings;
        if (due && put_in_place(plan, item, err) < 0)
            return -1;
    }
    return 0;
}

/* Only folders that bear Farebox's name, or lie within one that does, can be taken for its own. */
static void adopt_folders(struct installation *plan, const char *path) {
    const char *folder = file_folder(plan->arena, path);
    if (find(plan->recorded, folder) ||
        !str_contains(str_from(arena_printf(plan->arena, "%s/", folder)), "/farebox/"))
        return;
    if (!str_ends_with(str_from(folder), "/farebox"))
        adopt_folders(plan, folder);
    append(plan->arena, &plan->recorded, (struct item){ITEM_FOLDER, .path = folder});
}

void installation_adopt(struct installation *plan) {
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->state == ITEM_IN_PLACE && item->kind != ITEM_GENERATED &&
            !find(plan->recorded, item->path)) {
            adopt_folders(plan, item->path);
            append(plan->arena, &plan->recorded, *item);
        }
    }
}

/* The manifest has only a setting's file. */
static struct item setting_in(const struct installation *plan, const char *path) {
    const struct item *item = plan->planned;
    while (item && item->kind != ITEM_SETTING)
        item = item->next;
    return (struct item){ITEM_SETTING, path, .key = item ? item->key : "", .verb = item ? item->verb : ""};
}

bool installation_owns(const struct installation *plan, const struct item *recorded) {
    if (recorded->kind == ITEM_SETTING) {
        struct item setting = setting_in(plan, recorded->path);
        return setting_state(plan, &setting) == ITEM_IN_PLACE;
    }
    return recorded->kind == ITEM_LINK ? links_to(recorded->path, str_from(plan->program))
                                       : file_exists(recorded->path);
}

/* The last that was made goes first, so that a folder is empty by its turn. */
static int remove_from(const struct installation *plan, const struct item *item, struct error *err) {
    if (!item)
        return 0;
    if (remove_from(plan, item->next, err) < 0)
        return -1;
    if (!installation_owns(plan, item))
        return 0;
    if (item->kind == ITEM_SETTING) {
        struct item setting = setting_in(plan, item->path);
        return setting_remove(plan, &setting, err);
    }
    if (item->kind == ITEM_FOLDER) {
        rmdir(item->path); /* it stays if the user has put something in it */
        return 0;
    }
    if (item->kind == ITEM_GENERATED)
        return file_remove_tree(item->path, err);
    return unlink(item->path) == 0 ? 0 : fail_errno(err, "remove", item->path);
}

int installation_remove(struct installation *plan, struct error *err) {
    if (remove_from(plan, plan->recorded, err) < 0)
        return -1;
    const char *manifest = manifest_path(plan);
    return unlink(manifest) == 0 || errno == ENOENT ? 0 : fail_errno(err, "remove", manifest);
}
