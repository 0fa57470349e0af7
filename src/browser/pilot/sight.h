#ifndef FAREBOX_BROWSER_PILOT_SIGHT_H
#define FAREBOX_BROWSER_PILOT_SIGHT_H

#include "browser/pilot/words.h"
#include "browser/tab.h"

/* A page with its words read. */

#define NO_WIDGET SIZE_MAX

struct control {
    const struct widget *widget;
    struct words name;
    struct words context;
    struct words hints; /* a link's are those of its path */
    bool is_repeated;   /* a button that has the name of another, as those of rows do */
};

struct sight {
    struct arena *arena;
    struct page page;
    struct control *controls; /* one for each widget */
    size_t count;
    struct words subject;  /* the title and the first heading */
    struct words headings; /* those, and the other headings */
    uint64_t print;        /* differs if anything that shows does */
};

struct sight *sight_of(struct arena *arena, const struct page *page);

/** The first usable link or button whose name fits `pattern`, or NO_WIDGET. */
size_t sight_named(const struct sight *sight, const char *pattern);
size_t sight_count(const struct sight *sight, enum widget_kind kind);
/** The first. */
struct str sight_heading(const struct sight *sight);
/** The words at the start of its text. */
struct words sight_words(const struct sight *sight);

/** Whether it has one with the same name and address. `sight` may be NULL. */
bool sight_has_link(const struct sight *sight, const struct widget *link);
/** The words of the first cell of its row or card. */
struct words sight_row_name(const struct sight *sight, const struct widget *widget);

bool widget_is_clickable(const struct widget *widget);
bool widget_is_search_box(const struct widget *widget);
/** An address without its fragment, unless that is a route. */
struct str document_of(struct str url);

#endif
