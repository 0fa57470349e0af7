#include "view/view.h"

#include <math.h>
#include <utf8proc.h>

enum { INDENT = 2, GAP = 2, MAX_COLUMNS = 16 };
enum { NARROWEST_CUT = 14, NARROWEST_PROSE = 24, WIDEST_CUT = 100, NARROWEST_BAR = 6, WIDEST_BAR = 24 };

struct screen {
    struct buf *out;
    struct canvas canvas;
    bool wants_blank_line;
    bool started;
};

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

static size_t width_of(const char *text) {
    size_t width = 0;
    for (struct str rest = str_from(text), shown; rest.len;)
        width += take_character(&rest, &shown);
    return width;
}

/* The longest start of `text` that takes no more than `columns`. */
static struct str start_within(struct str text, size_t columns) {
    struct str rest = text;
    for (struct str next = rest, shown; next.len; rest = next) {
        size_t width = take_character(&next, &shown);
        if (width > columns)
            break;
        columns -= width;
    }
    return str_slice(text, 0, text.len - rest.len);
}

static void put(struct buf *out, struct str text) {
    for (struct str shown; text.len;) {
        take_character(&text, &shown);
        buf_add(out, shown);
    }
}

void view_add_harmless(struct buf *out, const char *text) {
    put(out, str_from(text));
}

static void put_toned(struct screen *screen, struct str text, enum tone tone) {
    static const char *const codes[TONE_COUNT] = {
        [TONE_STRONG] = "1", [TONE_DIM] = "2", [TONE_GOOD] = "32", [TONE_WARNING] = "33", [TONE_BAD] = "31"};
    bool coloured = screen->canvas.colour && codes[tone] && text.len;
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

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The columns that a line may take after `indent`. */
static size_t room_after(const struct screen *screen, size_t indent) {
    size_t columns = screen->canvas.columns;
    return columns ? larger(columns, indent + NARROWEST_CUT) - indent : SIZE_MAX / 2;
}

struct column {
    size_t width; /* 0 if it is dropped */
    size_t wanted;
    int expendable;
    enum fit fit;
};

struct layout {
    struct column columns[MAX_COLUMNS];
    bool has_heads;
};

static void measure_cell(struct column *column, const struct view *cell) {
    size_t width = larger(width_of(cell->text), width_of(cell->label));
    bool cut = cell->fit == FIT_CUT || cell->fit == FIT_PROSE;
    size_t wanted = cut ? smaller(width, WIDEST_CUT) : width;
    size_t least = cut ? smaller(width, cell->fit == FIT_CUT ? NARROWEST_CUT : NARROWEST_PROSE) : width;
    column->wanted = larger(column->wanted, cell->fit == FIT_BAR ? WIDEST_BAR : wanted);
    column->width = larger(column->width, cell->fit == FIT_BAR ? NARROWEST_BAR : least);
    column->expendable = cell->expendable;
    column->fit = cell->fit;
}

static struct layout measure(const struct view *table) {
    struct layout layout = {0};
    for (const struct view *row = table->first; row; row = row->next) {
        size_t column = 0;
        for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
            if (!cell->text || row->hidden & ON_SCREEN)
                continue;
            layout.has_heads |= is_set(cell->label);
            measure_cell(&layout.columns[column++], cell);
        }
    }
    return layout;
}

/* Columns start at their narrowest. Some are dropped until the rest fit, and those share what is left,
 * with three parts for prose. */
static void fit_columns(struct column *columns, size_t room) {
    room += GAP; /* the last column has none after it */
    size_t used = 0;
    for (size_t i = 0; i < MAX_COLUMNS; i++)
        used += columns[i].width ? columns[i].width + GAP : 0;
    while (used > room) {
        struct column *dropped = NULL;
        for (struct column *each = columns; each < columns + MAX_COLUMNS; each++)
            dropped = each->width && each->expendable > (dropped ? dropped->expendable : 0) ? each : dropped;
        if (!dropped)
            return;
        used -= dropped->width + GAP;
        *dropped = (struct column){0};
    }
    for (size_t turn = 0; turn < 3 * WIDEST_CUT; turn++) {
        for (struct column *each = columns; each < columns + MAX_COLUMNS && used < room; each++) {
            bool grows = each->width < each->wanted && (each->fit == FIT_PROSE || turn % 3 == 2);
            each->width += grows;
            used += grows;
        }
    }
}

static const char *bar_text(const struct view *cell, size_t width) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t full = width * COUNT(eighths);
    size_t length = (size_t)ceil(cell->share * (double)full);
    struct buf bar = {0};
    for (; length >= COUNT(eighths); length -= COUNT(eighths))
        buf_add_text(&bar, "█");
    buf_add_text(&bar, eighths[length]);
    return buf_finish(&bar, cell->arena);
}

static const char *cell_text(const struct view *cell, size_t width) {
    if (cell->fit == FIT_BAR)
        return bar_text(cell, width);
    if (width_of(cell->text) <= width)
        return cell->text;
    struct str start = start_within(str_from(cell->text), width - 1);
    return arena_printf(cell->arena, "%.*s…", STR_ARG(start));
}

static void draw_row(struct screen *screen, const struct view *row, const struct layout *layout,
                     size_t indent, bool heads) {
    begin_line(screen, indent);
    size_t column = 0;
    for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
        size_t width = cell->text ? layout->columns[column++].width : 0;
        if (!width)
            continue;
        const char *text = heads ? cell->label : cell_text(cell, width);
        size_t spare = width - smaller(width, width_of(text));
        pad(screen, cell->numeric ? spare : 0);
        put_toned(screen, str_from(text), heads ? TONE_DIM : (cell->tone ? cell->tone : row->tone));
        pad(screen, (cell->numeric ? 0 : spare) + GAP);
    }
    end_line(screen);
}

static void draw_table(struct screen *screen, const struct view *table, size_t indent) {
    struct layout layout = measure(table);
    fit_columns(layout.columns, room_after(screen, indent));
    if (layout.has_heads)
        draw_row(screen, table->first, &layout, indent, true);
    for (const struct view *row = table->first; row; row = row->next) {
        if (!(row->hidden & ON_SCREEN))
            draw_row(screen, row, &layout, indent, false);
    }
}

/* Finishes a line that has reached column `indent`. */
static void draw_value(struct screen *screen, const struct view *value, size_t indent) {
    struct str rest = str_from(value->text);
    while (value->fit == FIT_WRAP) {
        struct str line = start_within(rest, room_after(screen, indent));
        if (line.len == rest.len)
            break;
        size_t space = line.len;
        while (space > 0 && rest.ptr[space] != ' ')
            space--;
        line.len = space ? space : line.len;
        put_toned(screen, line, value->tone);
        end_line(screen);
        pad(screen, indent);
        rest = str_trim(str_skip(rest, line.len));
    }
    put_toned(screen, rest, value->tone);
    end_line(screen);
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
        buf_add_text(screen->out, separator);
        put_toned(screen, str_from(value->text), value->tone);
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
        label_width = larger(label_width, child->text ? width_of(child->label) : 0);
    for (const struct view *child = group->first; child; child = child->next) {
        if (child->kind != VIEW_VALUE) {
            draw_block(screen, child, indent);
        } else if (child->text) {
            begin_line(screen, indent);
            if (child->label) {
                put_toned(screen, str_from(child->label), TONE_DIM);
                pad(screen, label_width - width_of(child->label) + GAP);
            }
            draw_value(screen, child, child->label ? indent + label_width + GAP : indent);
        }
    }
}

static void draw_block(struct screen *screen, const struct view *block, size_t indent) {
    if (block->hidden & ON_SCREEN || !shows_anything(block))
        return;
    screen->wants_blank_line = true;
    if (block->label) {
        begin_line(screen, indent);
        put_toned(screen, str_from(block->label), TONE_STRONG);
        end_line(screen);
        indent += INDENT;
    }
    (block->kind == VIEW_TABLE ? draw_table : draw_group)(screen, block, indent);
    screen->wants_blank_line = true;
}

void view_draw_text(struct buf *out, const struct view *root, struct canvas canvas) {
    draw_block(&(struct screen){.out = out, .canvas = canvas}, root, 0);
}
