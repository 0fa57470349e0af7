#include "base/json_file.h"

#include "base/file.h"
#include "base/json_syntax.h"
#include "base/json_write.h"

#include <errno.h>

struct json json_at(struct json root, struct json_path path) {
    for (size_t i = 0; i < path.count; i++)
        root = json_get(root, path.keys[i]);
    return root;
}

void json_file_locate_error(const struct json_file *file, struct json value, struct error *err) {
    json_locate_error(err, file->copy, value.span.ptr);
    error_prefix(err, "%s", file->path);
}

/* Takes `text`, and frees it. */
static int adopt(struct arena *arena, struct json_file *file, struct buf *text, struct error *err) {
    size_t len = text->len;
    file->text = (struct str){buf_finish(text, arena), len};
    if (json_parse_relaxed(arena, file->text, &file->copy, &file->root, err) < 0)
        return fail_within(err, "%s", file->path);
    if (json_type(file->root) == JSON_OBJECT || json_type(file->root) == JSON_ABSENT)
        return 0;
    error_set(err, "expected an object in { }");
    json_file_locate_error(file, file->root, err);
    return -1;
}

int json_file_read(struct arena *arena, const char *path, struct json_file *file, struct error *err) {
    *file = (struct json_file){.path = path};
    struct buf text = {0};
    if (file_read_text(path, &text, err) < 0 && errno != ENOENT && errno != ENOTDIR) {
        buf_free(&text);
        return -1;
    }
    return adopt(arena, file, &text, err);
}

int json_file_parse(struct arena *arena, const char *path, struct str text, struct json_file *file,
                    struct error *err) {
    *file = (struct json_file){.path = path};
    struct buf copy = {0};
    buf_add(&copy, text);
    return adopt(arena, file, &copy, err);
}

static size_t start_of(const struct json_file *file, struct json value) {
    return (size_t)(value.span.ptr - file->copy.ptr);
}

static size_t end_of(const struct json_file *file, struct json value) {
    return start_of(file, value) + value.span.len;
}

/* The offset of the comma after `value`, trailing or not; 0 if it has none. */
static size_t comma_after(const struct json_file *file, struct json value) {
    for (size_t at = end_of(file, value); at < file->text.len; at++) {
        char c = file->copy.ptr[at];
        if (file->text.ptr[at] == ',' && (c == ',' || c == JSON_TRAILING_COMMA))
            return at;
        if (!is_json_space(c))
            break;
    }
    return 0;
}

static size_t before_space(const struct json_file *file, size_t at) {
    while (at > 0 && is_json_space(file->text.ptr[at - 1]))
        at--;
    return at;
}

static void add_line_break(struct buf *out, const struct json_file *file, size_t depth) {
    buf_printf(out, "%s%*s", str_contains(file->text, "\r\n") ? "\r\n" : "\n", (int)depth * 2, "");
}

/* Writes the value for path.keys[depth - 1], inside whatever objects the rest of the path needs. */
static void add_value(struct buf *out, const struct json_file *file, struct json_path path, size_t depth,
                      struct str value);

static void add_member(struct buf *out, const struct json_file *file, struct json_path path, size_t depth,
                       struct str value) {
    add_line_break(out, file, depth + 1);
    json_add_quoted(out, str_from(path.keys[depth]));
    buf_add_text(out, ": ");
    add_value(out, file, path, depth + 1, value);
}

static void add_value(struct buf *out, const struct json_file *file, struct json_path path, size_t depth,
                      struct str value) {
    if (depth == path.count) {
        buf_add(out, value);
        return;
    }
    buf_add_char(out, '{');
    add_member(out, file, path, depth, value);
    add_line_break(out, file, depth);
    buf_add_char(out, '}');
}

static void append_member(struct buf *out, const struct json_file *file, struct json object,
                          struct json_path path, size_t depth, struct str value) {
    struct json last = {0};
    for (struct json_cursor member = json_walk(object); json_next(&member);)
        last = member.value;
    size_t closer = end_of(file, object) - 1;
    size_t end = before_space(file, closer);
    size_t comma = last.span.len && !comma_after(file, last) ? end_of(file, last) : 0;
    buf_add(out, str_slice(file->text, 0, comma));
    buf_add_text(out, comma ? "," : "");
    buf_add(out, str_slice(file->text, comma, end));
    add_member(out, file, path, depth, value);
    buf_add_text(out, last.span.len && !comma ? "," : ""); /* a trailing comma stays one */
    /* The space before the brace is kept as it was, so that removing the member undoes this exactly. */
    if (!last.span.len)
        add_line_break(out, file, depth);
    buf_add(out, str_skip(file->text, last.span.len ? end : closer));
}

int json_file_set(struct arena *arena, struct json_file *file, struct json_path path, struct str value,
                  struct error *err) {
    struct json found = file->root;
    size_t depth = 0;
    for (struct json inner; depth < path.count && (inner = json_get(found, path.keys[depth])).span.len;
         depth++)
        found = inner;

    struct buf out = {0};
    if (json_type(found) == JSON_ABSENT) {
        buf_add(&out, file->text);
        if (file->text.len && !str_ends_with(file->text, "\n"))
            add_line_break(&out, file, 0);
        add_value(&out, file, path, 0, value);
        add_line_break(&out, file, 0);
    } else if (depth < path.count && json_type(found) == JSON_OBJECT) {
        append_member(&out, file, found, path, depth, value);
    } else {
        buf_add(&out, str_slice(file->text, 0, start_of(file, found)));
        add_value(&out, file, path, depth, value);
        buf_add(&out, str_skip(file->text, end_of(file, found)));
    }
    return adopt(arena, file, &out, err);
}

int json_file_append(struct arena *arena, struct json_file *file, struct json_path path, struct str value,
                     struct error *err) {
    struct json list = json_at(file->root, path);
    if (json_type(list) != JSON_ARRAY)
        return json_file_set(arena, file, path, str_from(arena_printf(arena, "[%.*s]", STR_ARG(value))), err);
    struct json last = {0};
    for (struct json_cursor item = json_walk(list); json_next(&item);)
        last = item.value;
    size_t at = last.span.len ? end_of(file, last) : start_of(file, list) + 1;
    struct buf out = {0};
    buf_add(&out, str_slice(file->text, 0, at));
    buf_add_text(&out, last.span.len ? ", " : "");
    buf_add(&out, value);
    buf_add(&out, str_skip(file->text, at));
    return adopt(arena, file, &out, err);
}

static void cut_member(struct buf *out, const struct json_file *file, struct json previous,
                       const struct json_cursor *member) {
    size_t own_comma = comma_after(file, member->value);
    size_t earlier_comma = !own_comma && previous.span.len ? comma_after(file, previous) : 0;
    size_t key = start_of(file, member->in_object ? member->key : member->value);
    size_t end = own_comma ? own_comma + 1 : end_of(file, member->value);
    /* The line break before the member may end a comment, so it goes only if another follows. */
    struct str rest_of_line = str_skip(file->text, end);
    size_t space = before_space(file, key);
    bool follows_comment = file->copy.ptr[space - 1] == JSON_LINE_COMMENT;
    bool takes_space = !follows_comment || str_trim(str_cut(&rest_of_line, '\n')).len == 0;
    buf_add(out, str_slice(file->text, 0, earlier_comma));
    buf_add(out, str_slice(file->text, earlier_comma ? earlier_comma + 1 : 0, takes_space ? space : key));
    buf_add(out, str_skip(file->text, end));
}

int json_file_remove(struct arena *arena, struct json_file *file, struct json_path path, struct error *err) {
    const char *key = path.keys[--path.count];
    struct json previous = {0};
    for (struct json_cursor member = json_walk(json_at(file->root, path)); json_next(&member);) {
        if (json_is(member.key, key)) {
            struct buf out = {0};
            cut_member(&out, file, previous, &member);
            if (adopt(arena, file, &out, err) < 0)
                return -1;
            /* The key may stand twice. */
            member = json_walk(json_at(file->root, path));
        }
        previous = member.value;
    }
    return 0;
}

int json_file_remove_item(struct arena *arena, struct json_file *file, struct json list, struct json item,
                          struct error *err) {
    struct json previous = {0};
    for (struct json_cursor each = json_walk(list); json_next(&each); previous = each.value) {
        if (each.value.span.ptr == item.span.ptr) {
            struct buf out = {0};
            cut_member(&out, file, previous, &each);
            return adopt(arena, file, &out, err);
        }
    }
    return 0;
}
