#include "view/text.h"

#include <string.h>
#include <utf8proc.h>

static bool is_harmful(utf8proc_int32_t c) {
    bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0 || reorders_text || utf8proc_category(c) == UTF8PROC_CATEGORY_CC;
}

/* Takes one character from `rest`. Returns the columns that it takes, and in `shown` what to write. */
static size_t take_character(struct str *rest, struct str *shown) {
    utf8proc_int32_t c = 0;
    utf8proc_ssize_t len =
        utf8proc_iterate((const utf8proc_uint8_t *)rest->ptr, (utf8proc_ssize_t)rest->len, &c);
    *shown = str_slice(*rest, 0, len > 0 ? (size_t)len : 1);
    *rest = str_skip(*rest, shown->len);
    if (!is_harmful(c))
        return (size_t)utf8proc_charwidth(c);
    *shown = c == '\n' || c == '\t' || c == '\r' ? STR(" ") : STR("\xEF\xBF\xBD");
    return 1;
}

size_t text_width(const char *text) {
    size_t width = 0;
    for (struct str rest = str_from(text), shown; rest.len;)
        width += take_character(&rest, &shown);
    return width;
}

struct str text_within(struct str text, size_t columns) {
    struct str rest = text;
    for (struct str next = rest, shown; next.len; rest = next) {
        size_t width = take_character(&next, &shown);
        if (width > columns)
            break;
        columns -= width;
    }
    return str_slice(text, 0, text.len - rest.len);
}

void text_add_harmless(struct buf *out, struct str text) {
    for (struct str shown; text.len;) {
        take_character(&text, &shown);
        buf_add(out, shown);
    }
}

const char *text_harmless(struct arena *arena, struct str text) {
    struct buf shown = {0};
    text_add_harmless(&shown, text);
    return buf_finish(&shown, arena);
}

/* It is always quoted, as a spreadsheet may split on semicolons or spaces too. */
void text_add_cell(struct buf *out, struct str text) {
    struct str start = str_trim(text);
    buf_add_text(out, start.len && start.ptr[0] && strchr("=+-@", start.ptr[0]) ? "\"'" : "\"");
    size_t plain = 0;
    while (plain < text.len && text.ptr[plain] >= ' ' && text.ptr[plain] <= '~' && text.ptr[plain] != '"')
        plain++;
    buf_add(out, str_slice(text, 0, plain));
    for (struct str rest = str_skip(text, plain), shown; rest.len;) {
        take_character(&rest, &shown);
        buf_add(out, str_is(shown, "\"") ? STR("\"\"") : shown);
    }
    buf_add_char(out, '"');
}

const char *text_cut(struct arena *arena, const char *text, size_t columns) {
    if (text_width(text) <= columns)
        return text;
    return columns ? arena_printf(arena, "%.*s…", STR_ARG(text_within(str_from(text), columns - 1))) : "";
}

const char *text_repeated(struct arena *arena, const char *piece, size_t times) {
    struct buf text = {0};
    for (size_t i = 0; i < times; i++)
        buf_add_text(&text, piece);
    return buf_finish(&text, arena);
}
