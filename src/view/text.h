#ifndef FAREBOX_VIEW_TEXT_H
#define FAREBOX_VIEW_TEXT_H

#include "base/buf.h"

/* Text as a terminal shows it. Control characters are shown, never obeyed. */

size_t text_width(const char *text);

/** The longest start of `text` that takes no more than `columns`. */
struct str text_within(struct str text, size_t columns);

/** `text`, or as much of it as fits with an ellipsis. */
const char *text_cut(struct arena *arena, const char *text, size_t columns);

const char *text_repeated(struct arena *arena, const char *piece, size_t times);

void text_add_harmless(struct buf *out, struct str text);
const char *text_harmless(struct arena *arena, struct str text);

/** A cell of CSV that a spreadsheet takes as text, never as a formula. */
void text_add_cell(struct buf *out, struct str text);

#endif
