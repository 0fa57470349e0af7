#include "view/columns.h"

#include "view/text.h"

enum { NARROWEST_PROSE = 24, WIDEST_CUT = 100, NARROWEST_BAR = 6, WIDEST_BAR = 24 };

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

bool view_is_shown(const struct view *value, struct canvas canvas) {
    return value->text && (canvas.controls || !value->control || value->json);
}

size_t view_width(const struct view *value, struct canvas canvas) {
    size_t width = text_width(value->text);
    const struct control *control = canvas.controls ? value->control : NULL;
    for (size_t i = 0; control && i < control->choice_count; i++)
        width = larger(width, text_width(control->choices[i]));
    if (!control)
        return width;
    return width + (control->kind == CONTROL_CHOICE ? CHOICE_FRAME : BUTTON_FRAME);
}

static void measure_cell(struct column *column, const struct view *cell, struct canvas canvas) {
    size_t width = larger(view_width(cell, canvas), text_width(cell->label));
    bool cut = cell->fit == FIT_CUT || cell->fit == FIT_PROSE;
    size_t wanted = cut ? smaller(width, WIDEST_CUT) : width;
    size_t least = cut ? smaller(width, cell->fit == FIT_CUT ? NARROWEST_CUT : NARROWEST_PROSE) : width;
    column->wanted = larger(column->wanted, cell->fit == FIT_BAR ? WIDEST_BAR : wanted);
    column->width = larger(column->width, cell->fit == FIT_BAR ? NARROWEST_BAR : least);
    column->expendable = cell->expendable;
    column->fit = cell->fit;
}

static struct columns measure(const struct view *table, struct canvas canvas) {
    struct columns columns = {0};
    for (const struct view *row = table->first; row; row = row->next) {
        size_t column = 0;
        for (const struct view *cell = row->first; cell && column < MAX_COLUMNS; cell = cell->next) {
            if (!view_is_shown(cell, canvas) || row->hidden & ON_SCREEN)
                continue;
            columns.has_heads |= is_set(cell->label);
            measure_cell(&columns.each[column++], cell, canvas);
        }
    }
    return columns;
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

struct columns columns_of(const struct view *table, struct canvas canvas, size_t room) {
    struct columns columns = measure(table, canvas);
    fit_columns(columns.each, room);
    return columns;
}
