#include "base/front_matter.h"

#include "base/buf.h"

#include <ctype.h>

static struct str scalar(struct str text) {
    if (str_starts_with(text, "\"") || str_starts_with(text, "'")) {
        struct str rest = str_skip(text, 1);
        return str_cut(&rest, text.ptr[0]);
    }
    return str_starts_with(text, "#") ? STR("") : str_trim(str_slice(text, 0, str_find(text, STR(" #"))));
}

/* All that follows the key's colon, to the end of the file. */
static struct str after_key(struct str markdown, const char *key) {
    struct str rest = str_trim(str_without_bom(markdown));
    if (!str_is(str_trim(str_cut(&rest, '\n')), "---"))
        return (struct str){0};
    while (rest.len && !str_starts_with(rest, "---")) {
        struct str value = rest;
        struct str line = str_cut(&rest, '\n');
        if (str_starts_with(line, key) && str_contains(line, ":") &&
            str_is(str_trim(str_cut(&value, ':')), key))
            return value;
    }
    return (struct str){0};
}

struct str front_matter_value(struct str markdown, const char *key) {
    struct str rest = after_key(markdown, key);
    return scalar(str_trim(str_cut(&rest, '\n')));
}

static void add_collapsed(struct buf *text, char c) {
    if (!isspace((unsigned char)c))
        buf_add_char(text, c);
    else if (text->len && text->ptr[text->len - 1] != ' ')
        buf_add_char(text, ' ');
}

/* Returns false if more than a comment follows the closing quote, as then the quotes are part of the text. */
static bool add_quoted(struct buf *text, struct str value) {
    char quote = value.ptr[0];
    for (size_t at = 1; at < value.len; at++) {
        char c = value.ptr[at];
        char next = at + 1 < value.len ? value.ptr[at + 1] : '\0';
        if (quote == '"' ? c == '\\' && next && next != 'u' : c == quote && next == quote) {
            c = next == 'n' || next == 't' || next == 'r' ? ' ' : next;
            at++;
        } else if (c == quote) {
            struct str rest = str_trim(str_skip(value, at + 1));
            return !rest.len || rest.ptr[0] == '#';
        }
        add_collapsed(text, c);
    }
    return false;
}

struct str front_matter_text(struct arena *arena, struct str markdown, const char *key) {
    struct str value = after_key(markdown, key);
    struct str rest = value;
    do
        str_cut(&rest, '\n');
    while (rest.len && isspace((unsigned char)rest.ptr[0]));
    value = str_trim(str_slice(value, 0, value.len - rest.len));

    struct buf text = {0};
    bool is_quoted = str_starts_with(value, "\"") || str_starts_with(value, "'");
    if (!is_quoted || !add_quoted(&text, value)) {
        buf_truncate(&text, 0);
        if (str_starts_with(value, "|") || str_starts_with(value, ">"))
            str_cut(&value, '\n');
        else if (!is_quoted && !str_contains(value, ": ")) /* what is not YAML has no comments */
            value = scalar(value);
        for (size_t at = 0; at < value.len; at++)
            add_collapsed(&text, value.ptr[at]);
    }
    return str_trim(buf_finish_str(&text, arena));
}

/* A comma between braces belongs to a glob. */
static void add_items(struct buf *items, struct str line) {
    line = str_trim(str_slice(line, 0, str_find(line, STR(" #"))));
    line = str_skip(line, str_starts_with(line, "- ") || str_starts_with(line, "["));
    line.len -= str_ends_with(line, "]");
    int depth = 0;
    for (size_t start = 0, at = 0; at <= line.len && !str_starts_with(line, "#"); at++) {
        char c = at < line.len ? line.ptr[at] : '\0';
        depth += (c == '{') - (c == '}');
        if (at < line.len && (c != ',' || depth > 0))
            continue;
        struct str item = str_trim(str_slice(line, start, at));
        item = str_skip(item, str_starts_with(item, "\"") || str_starts_with(item, "'"));
        item.len -= str_ends_with(item, "\"") || str_ends_with(item, "'");
        if (item.len)
            buf_printf(items, "%.*s\n", STR_ARG(item));
        start = at + 1;
    }
}

const char *front_matter_list(struct arena *arena, struct str markdown, const char *key) {
    struct str rest = after_key(markdown, key);
    struct buf items = {0};
    do
        add_items(&items, str_cut(&rest, '\n'));
    while (rest.len &&
           (isspace((unsigned char)rest.ptr[0]) || rest.ptr[0] == '#' || str_starts_with(rest, "- ")));
    return buf_finish(&items, arena);
}

struct str front_matter_body(struct str markdown) {
    struct str rest = markdown;
    bool has_one = str_is(str_trim(str_cut(&rest, '\n')), "---");
    while (has_one && rest.len) {
        if (str_is(str_trim(str_cut(&rest, '\n')), "---"))
            return rest;
    }
    return markdown;
}
