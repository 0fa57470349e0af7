#include "history/text.h"

#include <string.h>

struct str content_text(struct arena *arena, struct json content) {
    if (json_type(content) == JSON_STRING)
        return str_trim(json_text(arena, content));
    struct buf text = {0};
    for (struct json_cursor each = json_walk(content); json_next(&each);) {
        struct json type = json_get(each.value, "type");
        if (json_is(type, "text") || json_is(type, "input_text")) {
            buf_add_text(&text, text.len ? "\n" : "");
            json_add_text(&text, json_get(each.value, "text"));
        }
    }
    size_t len = text.len;
    return str_trim((struct str){buf_finish(&text, arena), len});
}

struct str inside_tag(struct str text, struct str opener, struct str closer) {
    struct str rest = str_skip(text, str_find(text, opener) + opener.len);
    return str_trim(str_slice(rest, 0, str_find(rest, closer)));
}

struct str command_line(struct arena *arena, const struct record *record) {
    return str_trim(
        str_from(arena_printf(arena, "%.*s %.*s", STR_ARG(record->command), STR_ARG(record->detail))));
}

void keep_text(char *kept, size_t size, struct str text) {
    memset(kept, 0, size);
    if (text.len)
        memcpy(kept, text.ptr, text.len < size ? text.len : size - 1);
}

uint64_t mix_numbers(uint64_t seed, const int64_t *numbers, size_t count) {
    return str_mix(seed, (struct str){(const char *)numbers, count * sizeof(*numbers)});
}
