#include "host/install.h"

#include "base/embedded.h"
#include "base/file.h"
#include "base/json_file.h"
#include "base/json_write.h"
#include "base/path.h"
#include "host/package.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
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
        struct str value = json_text(arena, entry.value); /* a setting's is "setting FILE" */
        int kind = str_index(str_cut(&value, ' '), kind_names, ITEM_KIND_COUNT);
        if (kind >= 0)
            append(arena, &plan->recorded,
                   (struct item){(enum item_kind)kind, json_string(arena, entry.key),
                                 .setting.file = arena_copy(arena, value)});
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
        return state == ITEM_MISSING && item->optional && find(plan->recorded, item->path) ? ITEM_FOREIGN
                                                                                           : state;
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

/* An adapter cannot work out where Farebox keeps things. These lines are both JavaScript and Python. */
static struct str with_paths(const struct installation *plan, struct str source) {
    const char *const names[] = {"PROGRAM = ", "INBOX = "};
    const char *const paths[] = {plan->program, plan->paths->inbox};
    struct buf text = {0};
    while (source.len) {
        struct str line = str_cut(&source, '\n');
        size_t i = 0;
        while (i < COUNT(names) && !str_contains(line, names[i]))
            i++;
        buf_add(&text, i < COUNT(names) ? str_slice(line, 0, str_find(line, STR("= ")) + 2) : line);
        if (i < COUNT(names))
            json_add_quoted(&text, str_from(paths[i]));
        buf_add_char(&text, '\n');
    }
    return buf_finish_str(&text, plan->arena);
}

static struct str with_version(struct arena *arena, struct str manifest) {
    const struct str mark = STR("@VERSION@");
    size_t at = str_find(manifest, mark);
    struct str before = str_slice(manifest, 0, at);
    struct str after = str_skip(manifest, at + mark.len);
    return str_from(arena_printf(arena, "%.*s" FAREBOX_VERSION "%.*s", STR_ARG(before), STR_ARG(after)));
}

static struct str filled_in(const struct installation *plan, const struct embedded_file *file) {
    if (strstr(file->path, "/paths."))
        return with_paths(plan, file->bytes);
    return strstr(file->path, "/plugin.json") ? with_version(plan->arena, file->bytes) : file->bytes;
}

void installation_add_adapter(struct installation *plan, const char *name, const char *root,
                              const char *about) {
    const char *folder = arena_printf(plan->arena, "adapters/%s/", name);
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!str_starts_with(str_from(file->path), folder))
            continue;
        struct str content = filled_in(plan, file);
        installation_add(plan,
                         (struct item){ITEM_FILE,
                                       arena_printf(plan->arena, "%s/%s", root, file->path + strlen(folder)),
                                       content, .about = about, .adapter = root});
    }
}

const char *installation_adapter_of(const struct installation *plan, const char *path) {
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->adapter && is_set(path_within(item->adapter, path)))
            return item->adapter;
    }
    return NULL;
}

static bool runs_installed_copy(const struct installation *plan) {
    return same_text(path_resolve(plan->arena, NULL, plan->program), plan->paths->program);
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
    /* A package has a command of its own, which a link to the copy would hide. */
    if (runs_installed_copy(plan) ? file_exists(package_note_path(plan->arena, plan->paths))
                                  : package_note(plan->arena, plan->paths).len > 0)
        return 0;
    installation_add(
        plan, (struct item){ITEM_LINK, arena_printf(plan->arena, "%s/.local/bin/farebox", plan->paths->home),
                            str_from(plan->program), "the farebox command", .optional = true});
    return 0;
}

void installation_add_origin(struct installation *plan) {
    const char *path = package_note_path(plan->arena, plan->paths);
    struct str note = package_note(plan->arena, plan->paths);
    if (!runs_installed_copy(plan) && (note.len || file_exists(path)))
        installation_add(plan, (struct item){ITEM_FILE, path, note, .about = "the package that it follows"});
}

int installation_check(const struct installation *plan, struct error *err) {
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->state != ITEM_FOREIGN || item->optional)
            continue;
        if (item->kind == ITEM_SETTING)
            return fail(err, "%s cannot take %s; mend it and try again", item->path, item->about);
        return fail(err, "%s is in the way, and Farebox did not write it; move it and try again", item->path);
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
        json_put_string(&text, item->path,
                        item->kind == ITEM_SETTING
                            ? arena_printf(plan->arena, "setting %s", item->setting.file)
                            : kind_names[item->kind]);
    json_close_object(&text);
    buf_add_char(&text, '\n');
    file_remove_leftovers(plan->arena, manifest_path(plan));
    int status = file_replace(manifest_path(plan), buf_str(&text), 0600, err);
    buf_free(&text);
    return status;
}

static int put_in_place(const struct installation *plan, const struct item *item, struct error *err) {
    struct arena *arena = plan->arena;
    if (file_make_folder(file_folder(arena, item->path), err) < 0)
        return -1;
    file_remove_leftovers(arena, item->path);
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

static bool is_among(const struct item *item, const struct item *consented) {
    return consented ? item == consented : !item_needs_consent(item);
}

int installation_apply(struct installation *plan, const struct item *consented, struct error *err) {
    if (file_make_folder(plan->paths->data, err) < 0)
        return -1;
    /* The manifest comes first, so that an interrupted install can be repeated or undone. */
    for (const struct item *item = plan->planned; item; item = item->next) {
        if (item->state == ITEM_FOREIGN || !is_among(item, consented))
            continue;
        if (item->kind != ITEM_GENERATED)
            record_missing_folders(plan, item->path);
        if (!find(plan->recorded, item->path))
            append(plan->arena, &plan->recorded, *item);
    }
    if (save_manifest(plan, err) < 0)
        return -1;
    for (const struct item *item = plan->planned; item; item = item->next) {
        bool due =
            (item->state == ITEM_MISSING || item->state == ITEM_DIFFERENT) && is_among(item, consented);
        if (due && put_in_place(plan, item, err) < 0)
            return -1;
    }
    return 0;
}

static bool has_installed_file(const struct installation *plan, const struct item *item) {
    while (item &&
           (item->kind != ITEM_FILE || item->state == ITEM_MISSING || !find(plan->recorded, item->path)))
        item = item->next;
    return item;
}

int installation_refresh(struct installation *plan, struct error *err) {
    if (!find(plan->recorded, plan->program))
        return fail(err, "Farebox is not installed; run `farebox init`");
    if (installation_add_program(plan, err) < 0)
        return -1;
    struct item **end = &plan->planned;
    for (const struct host *const *host = hosts; *host; host++) {
        while (*end)
            end = &(*end)->next;
        (*host)->plan_adapter(plan);
        if (!has_installed_file(plan, *end))
            *end = NULL;
    }
    installation_add_origin(plan);
    for (struct item *item = plan->planned; item; item = item->next) {
        if (item->kind == ITEM_SETTING)
            item->state = ITEM_FOREIGN;
    }
    return installation_apply(plan, NULL, err);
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

bool installation_owns(const struct installation *plan, const struct item *recorded) {
    if (recorded->kind == ITEM_SETTING)
        return settings_are_in(plan, recorded);
    return recorded->kind == ITEM_LINK ? links_to(recorded->path, str_from(plan->program))
                                       : file_exists(recorded->path);
}

/* The last that was made goes first, so that a folder is empty by its turn. */
static int remove_from(const struct installation *plan, const struct item *item, struct error *err) {
    if (!item)
        return 0;
    if (remove_from(plan, item->next, err) < 0)
        return -1;
    file_remove_leftovers(plan->arena, item->path);
    if (!installation_owns(plan, item))
        return 0;
    if (item->kind == ITEM_SETTING)
        return settings_take_out(plan, item, err);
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
