#ifndef FAREBOX_VIEW_COLUMNS_H
#define FAREBOX_VIEW_COLUMNS_H

#include "view/view.h"

/* How wide each column of a table is. */

enum { GAP = 2, MAX_COLUMNS = 16, NARROWEST_CUT = 14 };

/** What a host draws around a control: "[ OK ]", "value ▾". */
enum { BUTTON_FRAME = 4, CHOICE_FRAME = 2 };

struct column {
    size_t width; /* 0 if it is dropped */
    size_t wanted;
    int expendable;
    enum fit fit;
};

struct columns {
    struct column each[MAX_COLUMNS];
    bool has_heads;
};

struct columns columns_of(const struct view *table, struct canvas canvas, size_t room);

/** Whether the value takes up any of the canvas. */
bool view_is_shown(const struct view *value, struct canvas canvas);

/** The columns that it needs, with a control's own frame. */
size_t view_width(const struct view *value, struct canvas canvas);

#endif
