#ifndef FAREBOX_BROWSER_TAB_H
#define FAREBOX_BROWSER_TAB_H

#include "base/error.h"
#include "base/memory.h"

/* One tab of a browser that lives no longer than it does: what it shows, and what can be done there. */

enum widget_kind {
    WIDGET_LINK,
    WIDGET_BUTTON, /* or anything else that answers a click: a tab, a menu item, a summary */
    WIDGET_FIELD,
    WIDGET_PASSWORD,
    WIDGET_SELECT,
    WIDGET_CHECKBOX,
    WIDGET_RADIO,
    WIDGET_KIND_COUNT
};

enum region { REGION_MAIN, REGION_NAVIGATION, REGION_FOOTER, REGION_DIALOG };

/** A control, in the page or in any of its frames and open shadow roots. What it lacks is empty. */
struct widget {
    enum widget_kind kind;
    enum region region;
    struct str name;    /* as a screen reader would say it */
    struct str hints;   /* its placeholder, title, name, id, type and role */
    struct str context; /* its row, card, list item or fieldset, with " | " between cells; or its heading */
    struct str value;   /* never a password's */
    struct str address; /* a link's, or that of the form that it sends; absolute */
    const struct str *options;
    size_t option_count;
    int form;  /* the same above 0 for the widgets of one form */
    int group; /* the same above 0 for those in the same place in like items, such as a list's results */
    bool submits;
    bool posts;  /* its form does */
    bool chosen; /* checked, selected, expanded, current, or a password that is filled in */
    bool disabled;
    bool required;
    bool invalid;    /* by the page's own check */
    bool covered;    /* by a dialog or a banner */
    bool opens_form; /* a button, by what its page says of it */
};

struct page {
    struct str url;
    struct str title;
    struct str headings; /* one a line */
    struct str text;     /* all that is visible, up to a generous limit; a block or row to a line, with tabs
                            between cells */
    struct str notices;  /* of alert and status regions, and of failed validation */
    struct str warnings; /* what is styled as an error: in red, or by its class */
    struct str dialog;   /* the text of an open dialog; alert, confirm and prompt have their widgets too */
    struct str footer;
    const struct widget *widgets; /* in the document's order */
    size_t widget_count;
    int status;       /* of HTTP */
    int64_t requests; /* that the tab has made for documents and data, so far */
    int64_t failures; /* of those for data, that the site answered with an error */
    bool can_scroll;
    bool can_go_back;
    bool is_busy;           /* still loading, or showing that it is */
    struct str refused_url; /* where the last move led, if that was not allowed */
};

enum operation {
    OP_CLICK,
    OP_TYPE,
    OP_PRESS,
    OP_SELECT,
    OP_SCROLL,
    OP_BACK,
    OP_WAIT,
    OP_DONE,
    OP_BLOCKED,
    OP_COUNT
};

struct action {
    enum operation operation;
    size_t widget;    /* of the page last read; SIZE_MAX for none */
    struct str value; /* the text that replaces a field's, a key's name, or an option */
};

struct tab_options {
    const char *program; /* unset to look on PATH */
    const char *profile; /* unset for a fresh one */
    bool visible;
    int64_t deadline_us; /* on clock_ticks_us, for all of its life */
    /** Asked before any document, in any frame or new window, is loaded. Only http and https get that far. */
    bool (*may_visit)(void *context, struct str url);
    bool (*may_go_on)(void *context); /* asked many times a second; may be NULL */
    void *context;
};

struct tab;

/** Returns as soon as the browser is starting, so that other work can overlap. The first tab_read loads
 * `url`. */
struct tab *tab_open(const struct tab_options *options, const char *url, struct error *err);

/** Waits until the page has settled, and no longer. */
int tab_read(struct tab *tab, struct arena *arena, struct page *page, struct error *err);

/** Returns 1 if the widget has gone or cannot be reached. A link to a new window is followed in this tab. */
int tab_act(struct tab *tab, const struct action *action, struct error *err);

/** Ends the browser, and deletes a fresh profile. NULL is fine. */
void tab_close(struct tab *tab);

#endif
