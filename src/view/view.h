#ifndef FAREBOX_VIEW_VIEW_H
#define FAREBOX_VIEW_VIEW_H

#include "base/buf.h"

/*
 * A screen is a tree, built once and then drawn: as text (terminal.c), in a host (pane.c), as JSON (json.c)
 * or CSV (csv.c). A node without a `key` is left out of the JSON; a value without a `text` is left off the
 * screen.
 */

enum view_kind {
    VIEW_GROUP, /* a JSON object; `label` is its heading */
    VIEW_TABLE, /* a JSON array of rows */
    VIEW_ROW,   /* its values are cells, and the labels of the first row's head the columns */
    VIEW_VALUE, /* outside a row it is a line, after its label if it has one */
};

/** From TONE_ACCENT on they only tell things apart. */
enum tone {
    TONE_PLAIN,
    TONE_STRONG,
    TONE_DIM,
    TONE_GOOD,
    TONE_WARNING,
    TONE_BAD,
    TONE_ACCENT,
    TONE_BLUE,
    TONE_TEAL,
    TONE_VIOLET,
    TONE_COUNT
};

enum medium { ON_SCREEN = 1, IN_JSON = 2, IN_CSV = 4 };

/** How a value takes up a screen's width. */
enum fit {
    FIT_WHOLE,
    FIT_CUT,   /* a cell that may lose its end */
    FIT_PROSE, /* the same, but of no use unless it is wide */
    FIT_WRAP,  /* a line that may be broken between words */
    FIT_BAR,   /* a cell that is drawn as a bar, `share` of its column long */
};

/** What a value does in a host. A terminal leaves buttons out, and shows a switch or a choice as its value.
 */
struct control {
    enum { CONTROL_BUTTON, CONTROL_FILLER, CONTROL_CHOICE } kind;
    const char *action; /* what follows /route, or the text for the prompt's box */
    char hotkey;
    const char *const *choices; /* the one that is picked is added to the action; NULL ones are left out */
    size_t choice_count;
};

enum { MOST_EXPENDABLE = 9 };

struct view {
    enum view_kind kind;
    const char *key;
    const char *label;
    const char *text;
    const char *json;
    bool numeric;
    bool one_line;
    bool to_the_right; /* a strip */
    bool joined;       /* in a strip, only a space comes before it */
    bool boxed;        /* a group, in a frame of its `tone` */
    bool tight;        /* a group with no blank lines in it */
    struct control *control;
    enum tone tone;
    unsigned hidden; /* the media that leave out this table or row; for a cell, only CSV */
    enum fit fit;
    int expendable; /* a table or strip that is too wide drops the values where this is highest; never at 0 */
    double share;
    struct arena *arena;
    struct view *first;
    struct view *last;
    struct view *next;
};

struct view *view_root(struct arena *arena);
struct view *view_group(struct view *parent, const char *key, const char *heading);
struct view *view_table(struct view *parent, const char *key, const char *heading);
/** A group whose values stand on one line, and in JSON among their parent's. With FIT_WRAP it may take more.
 */
struct view *view_strip(struct view *parent);
struct view *view_row(struct view *table);

/** NULL `text` is null in JSON. */
struct view *view_text(struct view *parent, const char *key, const char *label, const char *text);
struct view *view_count(struct view *parent, const char *key, const char *label, int64_t count);
/** Each of these shows `text` for the value. */
struct view *view_number(struct view *parent, const char *key, const char *label, double number,
                         const char *text);
struct view *view_flag(struct view *parent, const char *key, const char *label, bool flag, const char *text);
struct view *view_json(struct view *parent, const char *key, const char *label, const char *json,
                       const char *text);

/** A string for the JSON alone. */
struct view *view_datum(struct view *parent, const char *key, const char *text);
/** A line for the screen alone. */
struct view *view_line(struct view *parent, enum tone tone, const char *format, ...) PRINTF_LIKE(3, 4);

/** The same, which wraps. */
struct view *view_paragraph(struct view *parent, enum tone tone, const char *text);
/** A cell for the screen alone, as long as `value` is of `most`. */
struct view *view_bar(struct view *row, double value, double most);

/** A line that is one bar, made of the view_bar parts that are added to it. */
struct view *view_meter(struct view *parent);

/** Runs `/route COMMAND` as the user. TONE_ACCENT marks the main one, or the tab that is open. */
struct view *view_button(struct view *parent, const char *text, const char *command);
/** Shows on or off, in a terminal too, and runs `/route COMMAND on` or `off` to change it. */
struct view *view_switch(struct view *parent, const char *key, const char *label, bool on,
                         const char *command);
/** Puts `prompt` in the user's box, unsent. */
struct view *view_filler(struct view *parent, const char *text, const char *prompt);
/** Shows `value`, and runs `/route COMMAND CHOICE` when another is picked. */
struct view *view_choice(struct view *parent, const char *key, const char *label, const char *value,
                         const char *command, const char *const *choices, size_t count);

struct canvas {
    bool colour;
    bool controls;
    bool wraps;     /* every line that is too long, so that none passes the edge */
    size_t columns; /* 0 for any number */
};

/** Control characters in any text are shown, never obeyed. */
void view_draw_text(struct buf *out, const struct view *root, struct canvas canvas);
/** The rows of all tables, with a column for each key. No text can be taken for a formula. */
void view_draw_csv(struct buf *out, const struct view *root);
/** Adds the member `key`: lines with their controls, for an adapter. */
void view_draw_lines(struct buf *out, const char *key, const struct view *root, size_t columns);
void view_draw_json(struct buf *out, const struct view *root);

#endif
