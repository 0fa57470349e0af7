#include "guard/patch.h"

#include "base/buf.h"

#include <string.h>

struct reading {
    struct arena *arena;
    struct patched_file file;
    struct buf files;
    struct buf hunks;
    struct buf old;
    struct buf new;
};

static void end_hunk(struct reading *r) {
    if (r->old.len || r->new.len)
        BUF_PUSH(&r->hunks, struct replacement, buf_finish_str(&r->old, r->arena),
                 .new = buf_finish_str(&r->new, r->arena));
}

static void end_file(struct reading *r) {
    end_hunk(r);
    size_t count = BUF_COUNT(&r->hunks, struct replacement);
    if (r->file.path)
        BUF_PUSH(&r->files, struct patched_file, r->file.kind, r->file.path, r->file.moved_to,
                 buf_finish_items(&r->hunks, r->arena), count);
    r->file = (struct patched_file){0};
}

static const char *path_after(struct arena *arena, struct str line, const char *heading) {
    return str_starts_with(line, heading) ? arena_copy(arena, str_trim(str_skip(line, strlen(heading))))
                                          : NULL;
}

/* Hermes's "Move File: FROM -> TO". */
static void read_move(struct reading *r, struct str paths) {
    size_t arrow = str_find(paths, STR("->"));
    if (arrow == 0 || arrow == paths.len)
        return;
    end_file(r);
    r->file = (struct patched_file){
        CHANGE_EDIT, arena_copy(r->arena, str_trim(str_slice(paths, 0, arrow))),
        .moved_to = arena_copy(r->arena, str_trim(str_skip(paths, arrow + strlen("->"))))};
    end_file(r);
}

static void read_heading(struct reading *r, struct str line) {
    static const char *const headings[] = {
        [CHANGE_EDIT] = "Update File:", [CHANGE_CREATE] = "Add File:", [CHANGE_DELETE] = "Delete File:"};
    r->file.moved_to = or_else(path_after(r->arena, line, "Move to:"), r->file.moved_to);
    read_move(r, str_from(path_after(r->arena, line, "Move File:")));
    if (str_starts_with(line, "End Patch"))
        end_file(r);
    for (size_t kind = 0; kind < COUNT(headings); kind++) {
        const char *path = path_after(r->arena, line, headings[kind]);
        if (!is_set(path))
            continue;
        end_file(r);
        r->file = (struct patched_file){(enum change_kind)kind, .path = path};
    }
}

/* Hermes takes a line with no mark for context. */
static void add_line(struct buf *side, struct str line) {
    buf_add(side, str_skip(line, line.len && strchr("+- ", line.ptr[0])));
    buf_add_char(side, '\n');
}

struct patch patch_read(struct arena *arena, struct str text) {
    struct reading r = {.arena = arena};
    while (text.len) {
        struct str line = str_cut(&text, '\n');
        if (str_starts_with(r.file.kind == CHANGE_EDIT && r.file.path ? line : str_trim(line), "***")) {
            read_heading(&r, str_trim(str_skip(str_trim(line), strlen("***"))));
        } else if (str_starts_with(line, "@@")) {
            end_hunk(&r);
        } else if (r.file.path && !str_starts_with(line, "\\")) { /* "\ No newline at end of file" */
            if (!str_starts_with(line, "+"))
                add_line(&r.old, line);
            if (!str_starts_with(line, "-"))
                add_line(&r.new, line);
        }
    }
    end_file(&r);
    size_t count = BUF_COUNT(&r.files, struct patched_file);
    return (struct patch){buf_finish_items(&r.files, arena), count};
}
