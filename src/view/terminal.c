#include "view/view.h"

#include <utf8proc.h>

enum { INDENT = 2, GAP = 2, MAX_COLUMNS = 16 };

struct screen {
    struct buf *out;
    bool colour;
    bool wants_blank_line;
    bool started;
};

static bool is_harmful(utf8proc_int32_t c) {
    bool reorders_text = (c >= 0x202A && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
    return c < 0 || reorders_text || utf8proc_category(c) == UTF8PROC_CATEGORY_CC;
}

/* Returns the columns that `text` takes, and adds it to `out` unless that is NULL. */
static size_t put(struct buf *out, const char *text) {
    size_t width = 0;
    for (struct str rest = str_from(text); rest.len;) {
        utf8proc_int32_t c = 0;
        utf8proc_ssize_t len =
            utf8proc_iterate((const utf8proc_uint8_t *)rest.ptr, (utf8proc_ssize_t)rest.len, &c);
        struct str shown = str_slice(rest, 0, len > 0 ? (size_t)len : 1);
        rest = str_skip(rest, shown.len);
        if (is_harmful(c))
            shown = c == '\n' || c == '\t' || c == '\r' ? STR(" ") : STR("\xEF\xBF\xBD");
        width += is_harmful(c) ? 1 : (size_t)utf8proc_charwidth(c);
        if (out)
            buf_add(out, shown);
    }
    return width;
}

void view_add_harmless(struct buf *out, const char *text) {
    put(out, text);
}

static void put_toned(struct screen *screen, const char *text, enum tone tone) {
    static const char *const codes[TONE_COUNT] = {
        [TONE_STRONG] = "1", [TONE_DIM] = "2", [TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "31"};
    bool coloured = screen->colour && codes[tone];
    if (coloured)
        buf_printf(screen->out, "\033[%sm", codes[tone]);
    put(screen->out, text);
    if (coloured)
        buf_add_text(screen->out, "\033[0m");
}

static void pad(struct screen *screen, size_t spaces) {
    buf_printf(screen->out, "%*s", (int)spaces, "");
}

static void begin_line(struct screen *screen, size_t indent) {
    if (screen->wants_blank_line && screen->started)
        buf_add_char(screen->out, '\n');
    screen->wants_blank_line = false;
    screen->started = true;
    pad(screen, indent);
}

static void end_line(struct screen *screen) {
    struct buf *out = screen->out;
    while (out->len && out->ptr[out->len - 1] == ' ')
        buf_truncate(out, out->len - 1);
    buf_add_char(out, '\n');
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static void draw_row(struct screen *screen, const struct view *row, const size_t *widths, size_t indent,
                     bool heads) {
    begin_line(screen, indent);
    size_t column = 0;
    for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
        if (!cell->text)
            continue;
        const char *text = heads ? cell->label : cell->text;
        size_t spare = widths[column++] - put(NULL, text);
        pad(screen, cell->numeric ? spare : 0);
        put_toned(screen, text, heads ? TONE_DIM : cell->tone);
        pad(screen, (cell->numeric ? 0 : spare) + GAP);
    }
    end_line(screen);
}

static void draw_table(struct screen *screen, const struct view *table, size_t indent) {
    size_t widths[MAX_COLUMNS] = {0};
    bool has_heads = false;
    for (const struct view *row = table->first; row; row = row->next) {
        size_t column = 0;
        for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
            if (!cell->text)
                continue;
            has_heads |= is_set(cell->label);
            widths[column] = larger(widths[column], larger(put(NULL, cell->text), put(NULL, cell->label)));
            column++;
        }
    }
    if (has_heads)
        draw_row(screen, table->first, widths, indent, true);
    for (const struct view *row = table->first; row; row = row->next)
        draw_row(screen, row, widths, indent, false);
}

static bool shows_anything(const struct view *node) {
    for (const struct view *child = node->first; child; child = child->next) {
        if (shows_anything(child))
            return true;
    }
    return node->text;
}

static void draw_block(struct screen *screen, const struct view *block, size_t indent);

static void draw_strip(struct screen *screen, const struct view *strip, size_t indent) {
    const char *separator = "";
    begin_line(screen, indent);
    for (const struct view *value = strip->first; value; value = value->next) {
        if (!value->text)
            continue;
        put(screen->out, separator);
        put_toned(screen, value->text, value->tone);
        separator = " · ";
    }
    end_line(screen);
}

static void draw_group(struct screen *screen, const struct view *group, size_t indent) {
    if (group->one_line) {
        draw_strip(screen, group, indent);
        return;
    }
    size_t label_width = 0;
    for (const struct view *child = group->first; child; child = child->next)
        label_width = larger(label_width, child->text ? put(NULL, child->label) : 0);
    for (const struct view *child = group->first; child; child = child->next) {
        if (child->kind != VIEW_VALUE) {
            draw_block(screen, child, indent);
        } else if (child->text) {
            begin_line(screen, indent);
            if (child->label) {
                put_toned(screen, child->label, TONE_DIM);
                pad(screen, label_width - put(NULL, child->label) + GAP);
            }
            put_toned(screen, child->text, child->tone);
            end_line(screen);
        }
    }
}

static void draw_block(struct screen *screen, const struct view *block, size_t indent) {
    if (!shows_anything(block))
        return;
    screen->wants_blank_line = true;
    if (block->label) {
        begin_line(screen, indent);
        put_toned(screen, block->label, TONE_STRONG);
        end_line(screen);
        indent += INDENT;
    }
    (block->kind == VIEW_TABLE ? draw_table : draw_group)(screen, block, indent);
    screen->wants_blank_line = true;
}

void view_draw_text(struct buf *out, const struct view *root, bool colour) {
    draw_block(&(struct screen){.out = out, .colour = colour}, root, 0);
}
