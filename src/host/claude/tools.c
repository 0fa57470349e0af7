/* Claude Code's tool calls, as changes and briefs. */
#include "host/claude/claude.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/path.h"

#include <sys/stat.h>

static struct str text_of(struct arena *arena, struct json object, const char *key) {
    return lines_normalised(arena, json_text(arena, json_get(object, key)));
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

static bool apply(struct arena *arena, struct json edit, struct str *text) {
    struct str old = text_of(arena, edit, "old_string");
    struct str new = text_of(arena, edit, "new_string");
    bool all = json_bool(json_get(edit, "replace_all"), false);
    struct buf result = {0};
    struct str rest = *text;
    size_t replaced = 0;
    for (size_t at; old.len && (all || !replaced) && result.len <= SETTINGS_LIMIT &&
                    (at = str_find(rest, old)) < rest.len;
         replaced++) {
        buf_add(&result, str_slice(rest, 0, at));
        buf_add(&result, new);
        rest = str_skip(rest, at + old.len);
    }
    buf_add(&result, rest);
    *text = buf_finish_str(&result, arena);
    return replaced && text->len <= SETTINGS_LIMIT;
}

/* With the whole file, a comment or string that began before the edit is known for what it is. */
static void read_edits(struct arena *arena, const struct tool_call *call, struct json edits,
                       struct change *change) {
    enum { MOST_COPIED = 8 * SETTINGS_LIMIT };
    bool applies = read_before(arena, call, change);
    change->after = change->before;
    struct buf before = {0};
    struct buf after = {0};
    size_t copied = 0;
    for (struct json_cursor edit = json_walk(edits); json_next(&edit);) {
        applies = applies && (copied += change->after.len) < MOST_COPIED &&
                  apply(arena, edit.value, &change->after);
        buf_add(&before, text_of(arena, edit.value, "old_string"));
        buf_add(&after, text_of(arena, edit.value, "new_string"));
        buf_add_text(&before, before.len ? "\n" : "");
        buf_add_char(&after, '\n');
    }
    struct str removed = buf_finish_str(&before, arena);
    struct str added = buf_finish_str(&after, arena);
    if (!applies)
        *change = (struct change){removed.len ? CHANGE_EDIT : CHANGE_CREATE, change->path, removed, added,
                                  .partial = removed.len > 0};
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

bool claude_read_change(struct arena *arena, const struct tool_call *call, struct change *change) {
    enum { BASH, WRITE, EDIT, MULTI_EDIT, NOTEBOOK_EDIT, TOOLS };
    static const char *const names[TOOLS] = {"Bash", "Write", "Edit", "MultiEdit", "NotebookEdit"};
    int tool = str_index(str_from(call->name), names, TOOLS);
    struct json input = call->input;
    if (tool == BASH) {
        *change = (struct change){CHANGE_COMMAND, path_resolve(arena, call->folder, "."),
                                  .after = text_of(arena, input, "command")};
        return change->after.len;
    }
    const char *path =
        json_string(arena, json_get(input, tool == NOTEBOOK_EDIT ? "notebook_path" : "file_path"));
    if (tool < 0 || !is_set(path))
        return false;
    *change = (struct change){CHANGE_EDIT, .path = path_resolve(arena, call->folder, path)};
    if (tool == NOTEBOOK_EDIT) {
        read_cell_edit(arena, input, !call->is_past, change);
    } else if (tool == WRITE) {
        change->after = text_of(arena, input, "content");
        if (call->is_past ? !call->overwrote : !file_exists(change->path))
            change->kind = CHANGE_CREATE;
        else if (!read_before(arena, call, change))
            change->after = change->before; /* what it adds cannot be known */
    } else {
        struct json one = {str_from(arena_printf(arena, "[%.*s]", STR_ARG(input.span)))};
        read_edits(arena, call, tool == EDIT ? one : json_get(input, "edits"), change);
    }
    return true;
}

bool claude_read_brief(struct arena *arena, const struct tool_call *call, struct brief *brief) {
    if (!same_text(call->name, "Agent") && !same_text(call->name, "Task"))
        return false;
    *brief = (struct brief){json_text(arena, json_get(call->input, "description")),
                            json_text(arena, json_get(call->input, "prompt")),
                            json_string(arena, json_get(call->input, "subagent_type"))};
    /* A fork, or an agent that is resumed, has more than its brief. */
    return !same_text(brief->agent_type, "fork") && !json_text(arena, json_get(call->input, "resume")).len;
}
