#include "view/layout.h"

#include "view/columns.h"
#include "view/text.h"

#include <math.h>

enum { INDENT = 2, BOX_SIDE = 2, WIDTH_OF_ANY_CANVAS = 76 };

struct screen {
    struct buf *spans;
    struct arena *arena;
    struct canvas canvas;
    size_t column;
    bool wants_blank_line;
    bool started;
    bool tight;
};

/* What is left of the line, on a canvas that loses whatever goes past its edge. */
static size_t room_left(const struct screen *screen) {
    return screen->canvas.wraps && screen->canvas.columns ? screen->canvas.columns - screen->column
                                                          : SIZE_MAX / 2;
}

static void put_span(struct screen *screen, struct span span) {
    if (span.width > room_left(screen)) {
        span = (struct span){text_cut(screen->arena, span.text, room_left(screen)), .tone = span.tone};
        span.width = text_width(span.text);
        if (!span.width)
            return;
    }
    buf_add(screen->spans, (struct str){(const char *)&span, sizeof(span)});
    screen->column = span.text ? screen->column + span.width : 0;
}

static void put(struct screen *screen, struct str text, enum tone tone) {
    const char *shown = text_harmless(screen->arena, text);
    if (text.len)
        put_span(screen, (struct span){shown, tone, .width = text_width(shown)});
}

static void pad_to(struct screen *screen, size_t column) {
    size_t spaces = column > screen->column ? column - screen->column : 0;
    spaces = spaces < room_left(screen) ? spaces : room_left(screen);
    if (spaces)
        put_span(screen, (struct span){text_repeated(screen->arena, " ", spaces), .width = spaces});
}

static void end_line(struct screen *screen) {
    put_span(screen, (struct span){0});
}

static void begin_line(struct screen *screen, size_t indent) {
    if (screen->wants_blank_line && screen->started && !screen->tight)
        end_line(screen);
    screen->wants_blank_line = false;
    screen->started = true;
    pad_to(screen, indent);
}

/* The columns that a line may take after `indent`. */
static size_t room_after(const struct screen *screen, size_t indent) {
    size_t columns = screen->canvas.columns;
    if (!columns)
        return SIZE_MAX / 2;
    return columns > indent + NARROWEST_CUT ? columns - indent : NARROWEST_CUT;
}

/* For what fills the whole width. */
static size_t full_width(const struct screen *screen, size_t indent) {
    return screen->canvas.columns ? room_after(screen, indent) : WIDTH_OF_ANY_CANVAS;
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

/* A button that is too wide loses its end, and can still be pressed. */
static void put_control(struct screen *screen, const struct view *value, enum tone tone) {
    struct span span = {value->text, tone, value, view_width(value, screen->canvas)};
    size_t room = room_left(screen);
    if (span.width > room && room > BUTTON_FRAME && value->control->kind != CONTROL_CHOICE) {
        span.text = text_cut(screen->arena, span.text, room - BUTTON_FRAME);
        span.width = room;
    }
    put_span(screen, span);
}

static void put_value(struct screen *screen, const struct view *value, size_t width, enum tone tone) {
    if (value->control && screen->canvas.controls)
        put_control(screen, value, tone);
    else if (value->fit == FIT_BAR)
        put(screen, str_from(bar_text(value, width)), tone);
    else
        put(screen, str_from(text_cut(screen->arena, value->text, width)), tone);
}

static void draw_row(struct screen *screen, const struct view *row, const struct columns *columns,
                     size_t indent, bool heads) {
    begin_line(screen, indent);
    const size_t margin = indent;
    size_t column = 0;
    for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
        size_t width = view_is_shown(cell, screen->canvas) ? columns->each[column++].width : 0;
        if (!width)
            continue;
        /* A row that is still too wide goes on below, so that no figure or control is lost. */
        if (indent > margin && indent + width > screen->column + room_left(screen)) {
            end_line(screen);
            indent = margin + INDENT;
        }
        size_t needed = text_width(heads ? cell->label : cell->text);
        pad_to(screen, indent + (cell->numeric && needed < width ? width - needed : 0));
        if (heads)
            put(screen, str_from(cell->label), TONE_DIM);
        else
            put_value(screen, cell, width, cell->tone ? cell->tone : row->tone);
        indent += width + GAP;
    }
    end_line(screen);
}

static void draw_table(struct screen *screen, const struct view *table, size_t indent) {
    struct columns columns = columns_of(table, screen->canvas, room_after(screen, indent));
    if (columns.has_heads)
        draw_row(screen, table->first, &columns, indent, true);
    for (const struct view *row = table->first; row; row = row->next) {
        if (!(row->hidden & ON_SCREEN))
            draw_row(screen, row, &columns, indent, false);
    }
}

/* Finishes a line that has reached column `indent`. In a pane, what is too long would be lost. */
static void draw_value(struct screen *screen, const struct view *value, size_t indent) {
    size_t room = room_after(screen, indent);
    struct str rest = str_from(value->text);
    if (value->control || value->fit == FIT_CUT) {
        put_value(screen, value, room, value->tone);
        rest.len = 0;
    }
    while (value->fit == FIT_WRAP || screen->canvas.wraps) {
        struct str line = text_within(rest, room);
        if (line.len == rest.len)
            break;
        size_t space = line.len;
        while (space > 0 && rest.ptr[space] != ' ')
            space--;
        line.len = space ? space : line.len;
        put(screen, line, value->tone);
        end_line(screen);
        pad_to(screen, indent);
        rest = str_trim(str_skip(rest, line.len));
    }
    put(screen, rest, value->tone);
    end_line(screen);
}

static bool shows_anything(const struct screen *screen, const struct view *node) {
    for (const struct view *child = node->first; child; child = child->next) {
        if (shows_anything(screen, child))
            return true;
    }
    return view_is_shown(node, screen->canvas);
}

static const char *separator_of(const struct screen *screen, const struct view *before,
                                const struct view *value) {
    if (!before)
        return "";
    return value->joined || (screen->canvas.controls && (before->control || value->control)) ? " " : " · ";
}

static bool is_kept(const struct screen *screen, const struct view *value, int dropped_from) {
    return view_is_shown(value, screen->canvas) && value->expendable < dropped_from;
}

static size_t strip_width(const struct screen *screen, const struct view *strip, int dropped_from) {
    size_t width = 0;
    for (const struct view *value = strip->first, *before = NULL; value; value = value->next) {
        if (!is_kept(screen, value, dropped_from))
            continue;
        width += text_width(separator_of(screen, before, value)) + view_width(value, screen->canvas);
        before = value;
    }
    return width;
}

/* Expendable values go first. Then a strip that may wrap does, and another loses its end. */
static void draw_strip(struct screen *screen, const struct view *strip, size_t indent) {
    size_t room = room_after(screen, indent);
    int dropped_from = MOST_EXPENDABLE + 1;
    while (dropped_from > 1 && strip_width(screen, strip, dropped_from) > room)
        dropped_from--;
    size_t width = strip_width(screen, strip, dropped_from);
    if (strip->to_the_right && screen->canvas.columns && width < room)
        pad_to(screen, indent + room - width);
    for (const struct view *value = strip->first, *before = NULL; value; value = value->next) {
        if (!is_kept(screen, value, dropped_from))
            continue;
        const char *separator = separator_of(screen, before, value);
        size_t start = screen->column + text_width(separator);
        bool overflows = start + view_width(value, screen->canvas) > indent + room;
        if (overflows && before && strip->fit == FIT_WRAP) {
            end_line(screen);
            pad_to(screen, indent);
        } else if (overflows && (value->control || start + 1 >= indent + room)) {
            break;
        } else {
            put(screen, str_from(separator), TONE_PLAIN);
        }
        put_value(screen, value, indent + room - screen->column, value->tone);
        before = value;
    }
    end_line(screen);
}

/* Each part ends where the sum so far does, so that rounding never changes the length. */
static void draw_meter(struct screen *screen, const struct view *meter, size_t indent) {
    size_t width = full_width(screen, indent);
    double sum = 0;
    for (const struct view *part = meter->first; part; part = part->next) {
        sum = fmin(sum + part->share, 1);
        size_t end = indent + (size_t)round(sum * (double)width);
        put(screen, str_from(text_repeated(screen->arena, "█", end - screen->column)), part->tone);
    }
    put(screen, str_from(text_repeated(screen->arena, "░", indent + width - screen->column)), TONE_DIM);
    end_line(screen);
}

static void draw_block(struct screen *screen, const struct view *block, size_t indent);

static bool is_line(const struct view *node) {
    return node->kind == VIEW_VALUE || node->one_line;
}

static void draw_line(struct screen *screen, const struct view *line, size_t indent, size_t label_width) {
    begin_line(screen, indent);
    if (line->label) {
        put(screen, str_from(line->label), TONE_DIM);
        if (indent + label_width + GAP + NARROWEST_CUT > screen->column + room_left(screen)) {
            end_line(screen);
            label_width = 0;
        }
        pad_to(screen, indent += label_width + GAP);
    }
    if (line->kind == VIEW_VALUE)
        draw_value(screen, line, indent);
    else
        (line->fit == FIT_BAR ? draw_meter : draw_strip)(screen, line, indent);
}

static void draw_group(struct screen *screen, const struct view *group, size_t indent) {
    size_t label_width = 0;
    for (const struct view *child = group->first; child; child = child->next) {
        if (is_line(child) && shows_anything(screen, child) && text_width(child->label) > label_width)
            label_width = text_width(child->label);
    }
    bool was_tight = screen->tight;
    for (const struct view *child = group->first; child; child = child->next) {
        size_t spans_before = screen->spans->len;
        if (!is_line(child))
            draw_block(screen, child, indent);
        else if (shows_anything(screen, child))
            draw_line(screen, child, indent, label_width);
        screen->tight |= group->tight && screen->spans->len > spans_before;
    }
    screen->tight = was_tight;
}

static void draw_box(struct screen *screen, const struct view *box, size_t indent) {
    size_t width = full_width(screen, indent);
    enum tone tone = box->tone ? box->tone : TONE_DIM;
    struct buf inside = {0};
    struct screen inner = {&inside, screen->arena, .canvas = screen->canvas};
    inner.canvas.columns = width - 2 * BOX_SIDE;
    inner.canvas.wraps = true;
    draw_group(&inner, box, 0);

    begin_line(screen, indent);
    put(screen, box->label ? STR("╭─ ") : STR("╭"), tone);
    put(screen, str_from(text_cut(screen->arena, box->label, width - 3 * BOX_SIDE)),
        box->tone ? tone : TONE_STRONG);
    put(screen, box->label ? STR(" ") : STR(""), tone);
    put(screen, str_from(text_repeated(screen->arena, "─", indent + width - screen->column - 1)), tone);
    put(screen, STR("╮"), tone);
    end_line(screen);
    for (size_t i = 0; i < BUF_COUNT(&inside, struct span); i++) {
        struct span span = BUF_ITEMS(&inside, struct span)[i];
        if (!i || !BUF_ITEMS(&inside, struct span)[i - 1].text) {
            pad_to(screen, indent);
            put(screen, STR("│ "), tone);
        }
        if (!span.text) {
            pad_to(screen, indent + width - 1);
            put(screen, STR("│"), tone);
        }
        put_span(screen, span);
    }
    pad_to(screen, indent);
    put(screen, str_from(arena_printf(screen->arena, "╰%s╯", text_repeated(screen->arena, "─", width - 2))),
        tone);
    end_line(screen);
    buf_free(&inside);
}

static void draw_block(struct screen *screen, const struct view *block, size_t indent) {
    if (block->hidden & ON_SCREEN || !shows_anything(screen, block))
        return;
    screen->wants_blank_line = true;
    if (block->boxed) {
        draw_box(screen, block, indent);
    } else {
        if (block->label) {
            begin_line(screen, indent);
            put(screen, str_from(block->label), TONE_STRONG);
            end_line(screen);
            indent += INDENT;
        }
        (block->kind == VIEW_TABLE ? draw_table : draw_group)(screen, block, indent);
    }
    screen->wants_blank_line = true;
}

void view_lay_out(struct buf *spans, const struct view *root, struct canvas canvas) {
    draw_block(&(struct screen){spans, root->arena, .canvas = canvas}, root, 0);
}
