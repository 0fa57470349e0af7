#include "base/front_matter.h"

#include "base/buf.h"

#include <ctype.h>
#include <yaml.h>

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

static void add_collapsed(struct buf *text, struct str words) {
    for (size_t at = 0; at < words.len; at++) {
        if (!isspace((unsigned char)words.ptr[at]))
            buf_add_char(text, words.ptr[at]);
        else if (text->len && text->ptr[text->len - 1] != ' ')
            buf_add_char(text, ' ');
    }
}

/* Adds the text that `value` spells. Returns false, having added some or none, if it is not one scalar. */
static bool add_scalar(struct buf *text, struct str value) {
    enum { VALUE = 4 };
    static const yaml_event_type_t expected[] = {
        YAML_STREAM_START_EVENT, YAML_DOCUMENT_START_EVENT,   YAML_MAPPING_START_EVENT,
        YAML_SCALAR_EVENT,       [VALUE] = YAML_SCALAR_EVENT, YAML_MAPPING_END_EVENT,
    };
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return false;
    struct buf entry = {0};
    buf_add_text(&entry, "key: ");
    buf_add(&entry, value);
    yaml_parser_set_input_string(&parser, (const unsigned char *)entry.ptr, entry.len);
    bool matches = true;
    for (size_t i = 0; matches && i < COUNT(expected); i++) {
        yaml_event_t event;
        matches = yaml_parser_parse(&parser, &event) && event.type == expected[i];
        if (matches && i == VALUE)
            add_collapsed(text,
                          (struct str){(const char *)event.data.scalar.value, event.data.scalar.length});
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    buf_free(&entry);
    return matches;
}

struct str front_matter_text(struct arena *arena, struct str markdown, const char *key) {
    struct str value = after_key(markdown, key);
    struct str rest = value;
    do
        str_cut(&rest, '\n');
    while (rest.len && isspace((unsigned char)rest.ptr[0]));
    value = str_trim(str_slice(value, 0, value.len - rest.len));

    struct buf text = {0};
    if (value.len && !add_scalar(&text, value)) {
        buf_truncate(&text, 0);
        add_collapsed(&text, value);
    }
    return str_trim(buf_finish_str(&text, arena));
}

/* One pair of quotes may hold several items, so an item may have either quote alone. */
static void add_item(struct buf *items, struct str item) {
    size_t before = items->len;
    bool opens_quote = str_starts_with(item, "\"") || str_starts_with(item, "'");
    if (!opens_quote || !add_scalar(items, item)) {
        buf_truncate(items, before);
        item = str_skip(item, opens_quote);
        item.len -= str_ends_with(item, "\"") || str_ends_with(item, "'");
        buf_add(items, item);
    }
    if (items->len > before)
        buf_add_char(items, '\n');
}

/* A comma between braces belongs to a glob. */
static void add_items(struct buf *items, struct str line) {
    line = str_trim(str_slice(line, 0, str_find(line, STR(" #"))));
    line = str_skip(line, str_starts_with(line, "- ") || str_starts_with(line, "["));
    line.len -= str_ends_with(line, "]");
    int depth = 0;
    for (size_t start = 0, at = 0; at <= line.len && !str_starts_with(line, "#"); at++) {
        char c = (char)(at < line.len ? line.ptr[at] : '\0');
        depth += (c == '{') - (c == '}');
        if (at < line.len && (c != ',' || depth > 0))
            continue;
        add_item(items, str_trim(str_slice(line, start, at)));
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
