#ifndef FAREBOX_VIEW_LAYOUT_H
#define FAREBOX_VIEW_LAYOUT_H

#include "view/view.h"

/* A tree as lines that fit a canvas. A terminal and a host's pane show the same ones. */

struct span {
    const char *text; /* harmless; NULL ends a line */
    enum tone tone;
    const struct view *control; /* a button or a choice, on a canvas that has them */
    size_t width;
};

/** Appends to `spans`, a buffer of struct span. */
void view_lay_out(struct buf *spans, const struct view *root, struct canvas canvas);

#endif
