#include "guard/tools.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"
#include "guard/patch.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>

struct json tool_member(struct json input, const char *key) {
    return key ? json_get(input, key) : (struct json){0};
}

static int members_found(const struct tool_form *form, struct json input) {
    return 4 * (form->mode && json_is(json_get(input, "mode"), form->mode)) +
           2 * (tool_member(input, form->text).span.len > 0) +
           (tool_member(input, form->subject).span.len > 0);
}

const struct tool_form *tool_form_of(const struct tool_form *forms, struct str name, struct json input) {
    static const struct tool_form other = {.name = ""};
    const struct tool_form *first = NULL;
    for (const struct tool_form *form = forms; form->name; form++) {
        if (!str_is(name, form->name))
            continue;
        if (first && members_found(form, input) > members_found(first, input))
            return form;
        first = first ? first : form;
    }
    return first ? first : &other;
}

static struct str text_of(struct arena *arena, struct json object, const char *key) {
    return lines_normalised(arena, json_text(arena, tool_member(object, key)));
}

static const char *percent_decoded(struct arena *arena, const char *text) {
    struct buf out = {0};
    for (; *text; text++) {
        bool is_escape =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        buf_add_char(&out, (char)(is_escape ? strtol((char[]){text[1], text[2], 0}, NULL, 16) : *text));
        text += is_escape ? 2 : 0;
    }
    return buf_finish(&out, arena);
}

static bool starts_at_what_exists(struct arena *arena, const char *folder, const char *path) {
    struct str rest = str_from(path);
    return file_exists(path_resolve(arena, folder, arena_copy(arena, str_cut(&rest, '/'))));
}

/* The file that the tool will open. An "@" is a mention's mark, unless it is part of a name, as in "@types".
 */
static const char *path_meant(struct arena *arena, const struct tool_form *form, const struct tool_call *call,
                              const char *path) {
    if (form->literal_paths)
        return path_resolve(arena, call->folder, path);
    if (path[0] == '@' && !starts_at_what_exists(arena, call->folder, path) &&
        (path[1] == '~' || starts_at_what_exists(arena, call->folder, path + 1)))
        path++;
    const char *home = getenv("HOME");
    if (is_set(home) && path[0] == '~' && (path[1] == '/' || !path[1]))
        path = arena_printf(arena, "%s%s", home, path + 1);
    else if (str_starts_with(str_from(path), "file:///"))
        path = percent_decoded(arena, path + STR("file://").len);
    return path_resolve(arena, call->folder, path);
}

/* Returns false for what is no file, or is too large to be source. */
static bool read_current(struct arena *arena, const char *path, struct str *text) {
    struct stat status;
    struct buf bytes = {0};
    struct error unknown;
    bool known = stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= SETTINGS_LIMIT &&
                 file_read(path, SETTINGS_LIMIT, &bytes, &unknown) == 0;
    *text = lines_normalised(arena, buf_finish_str(&bytes, arena));
    return known;
}

/* The file's text before the call; false if that is not known. */
static bool read_before(struct arena *arena, const struct tool_call *call, struct change *change) {
    if (!call->is_past)
        return read_current(arena, change->path, &change->before);
    change->before = lines_normalised(arena, json_text(arena, call->original));
    return json_type(call->original) == JSON_STRING;
}

static bool apply(struct arena *arena, const struct replacement *edit, struct str *text) {
    struct buf result = {0};
    struct str rest = *text;
    size_t replaced = 0;
    for (size_t at; edit->old.len && (edit->all || !replaced) && result.len <= SETTINGS_LIMIT &&
                    (at = str_find(rest, edit->old)) < rest.len;
         replaced++) {
        buf_add(&result, str_slice(rest, 0, at));
        buf_add(&result, edit->new);
        rest = str_skip(rest, at + edit->old.len);
    }
    buf_add(&result, rest);
    *text = buf_finish_str(&result, arena);
    return replaced && text->len <= SETTINGS_LIMIT;
}

/* With the whole file, a comment or string that began before the edit is known for what it is. */
static void read_edits(struct arena *arena, const struct tool_call *call, const struct replacement *edits,
                       size_t count, struct change *change) {
    enum { MOST_COPIED = 8 * SETTINGS_LIMIT };
    bool applies = read_before(arena, call, change);
    change->after = change->before;
    struct buf before = {0};
    struct buf after = {0};
    size_t copied = 0;
    for (size_t i = 0; i < count; i++) {
        applies =
            applies && (copied += change->after.len) < MOST_COPIED && apply(arena, &edits[i], &change->after);
        buf_add(&before, edits[i].old);
        buf_add(&after, edits[i].new);
        buf_add_text(&before, before.len ? "\n" : "");
        buf_add_char(&after, '\n');
    }
    struct str removed = buf_finish_str(&before, arena);
    struct str added = buf_finish_str(&after, arena);
    if (!applies)
        *change = (struct change){removed.len ? CHANGE_EDIT : CHANGE_CREATE, change->path, removed, added,
                                  .partial = removed.len > 0};
}

static void push_replacement(struct arena *arena, const struct tool_form *form, struct json edit,
                             struct buf *edits) {
    BUF_PUSH(edits, struct replacement, text_of(arena, edit, form->old), text_of(arena, edit, form->text),
             json_bool(tool_member(edit, form->all), false));
}

/* Hosts put up with a list that is quoted, one edit in its place, and one more beside it. */
static void read_edit_call(struct arena *arena, const struct tool_form *form, const struct tool_call *call,
                           struct change *change) {
    struct json list = tool_member(call->input, form->edits);
    struct error no_list;
    if (json_type(list) == JSON_STRING && json_parse(json_text(arena, list), &list, &no_list) < 0)
        list = (struct json){0};
    struct buf edits = {0};
    if (json_type(list) == JSON_OBJECT)
        push_replacement(arena, form, list, &edits);
    for (struct json_cursor edit = json_walk(list); json_type(list) == JSON_ARRAY && json_next(&edit);)
        push_replacement(arena, form, edit.value, &edits);
    if (!edits.len || json_type(tool_member(call->input, form->text)) == JSON_STRING)
        push_replacement(arena, form, call->input, &edits);
    read_edits(arena, call, BUF_ITEMS(&edits, struct replacement), BUF_COUNT(&edits, struct replacement),
               change);
    buf_free(&edits);
}

static void read_write(struct arena *arena, const struct tool_call *call, struct str text,
                       struct change *change) {
    change->after = text;
    if (call->is_past ? !call->overwrote : !file_exists(change->path))
        change->kind = CHANGE_CREATE;
    else if (!read_before(arena, call, change))
        change->after = change->before; /* what it adds cannot be known */
}

/* A file that is moved is changed in its new place, and then deleted from its old one. */
static struct changes read_patch(struct arena *arena, const struct tool_form *form,
                                 const struct tool_call *call) {
    struct patch patch = patch_read(arena, text_of(arena, call->input, form->text));
    struct change *each = ARENA_NEW(arena, struct change, 2 * patch.count);
    size_t count = 0;
    for (const struct patched_file *file = patch.files; file < patch.files + patch.count; file++) {
        const char *path = path_meant(arena, form, call, file->path);
        struct change *change = &each[count++];
        *change = (struct change){file->kind, .path = path};
        if (file->kind == CHANGE_CREATE) {
            read_write(arena, call, file->count ? file->hunks[0].new : (struct str){0}, change);
        } else if (file->kind == CHANGE_EDIT) {
            read_edits(arena, call, file->hunks, file->count, change);
            /* A hunk with no context adds to a file that is there. */
            change->partial |= change->kind == CHANGE_CREATE;
            change->kind = CHANGE_EDIT;
        }
        if (is_set(file->moved_to))
            change->path = path_meant(arena, form, call, file->moved_to);
        if (!same_text(change->path, path))
            each[count++] = (struct change){CHANGE_DELETE, .path = path};
    }
    return (struct changes){each, count};
}

static struct str cell_source(struct arena *arena, const char *path, struct json id) {
    struct str text;
    struct json notebook;
    struct error unknown;
    struct buf source = {0};
    if (!read_current(arena, path, &text) || json_parse(text, &notebook, &unknown) < 0)
        return (struct str){0};
    int index = 0;
    for (struct json_cursor cell = json_walk(json_get(notebook, "cells")); json_next(&cell); index++) {
        if (!json_is(id, json_string(arena, json_get(cell.value, "id"))) &&
            !json_is(id, arena_printf(arena, "cell-%d", index)))
            continue;
        json_add_text(&source, json_get(cell.value, "source"));
        for (struct json_cursor line = json_walk(json_get(cell.value, "source")); json_next(&line);)
            json_add_text(&source, line.value);
    }
    return buf_finish_str(&source, arena);
}

static void read_cell_edit(struct arena *arena, struct json input, bool on_disk, struct change *change) {
    struct json mode = json_get(input, "edit_mode");
    change->partial = true;
    change->syntax = json_is(json_get(input, "cell_type"), "markdown") ? "md" : "py";
    if (!json_is(mode, "delete"))
        change->after = text_of(arena, input, "new_source");
    if (on_disk && !json_is(mode, "insert"))
        change->before = cell_source(arena, change->path, json_get(input, "cell_id"));
}

struct changes tool_changes(struct arena *arena, const struct tool_form *forms,
                            const struct tool_call *call) {
    const struct tool_form *form = tool_form_of(forms, str_from(call->name), call->input);
    if (form->kind != TOOL_COMMAND && !tool_changes_files(form))
        return (struct changes){0};
    if (form->kind == TOOL_PATCH)
        return read_patch(arena, form, call);
    const char *subject = json_string(arena, tool_member(call->input, form->subject));
    struct change *change = ARENA_NEW(arena, struct change, 1);
    *change = (struct change){CHANGE_EDIT, .path = path_meant(arena, form, call, or_else(subject, "."))};
    if (form->kind == TOOL_COMMAND) {
        change->kind = CHANGE_COMMAND;
        change->after = text_of(arena, call->input, form->text);
        return (struct changes){change, change->after.len > 0};
    }
    if (!is_set(subject))
        return (struct changes){0};
    if (form->kind == TOOL_CELL_EDIT)
        read_cell_edit(arena, call->input, !call->is_past, change);
    else if (form->kind == TOOL_WRITE)
        read_write(arena, call, text_of(arena, call->input, form->text), change);
    else
        read_edit_call(arena, form, call, change);
    return (struct changes){change, 1};
}
