#ifndef FAREBOX_BROWSER_TAB_STATE_H
#define FAREBOX_BROWSER_TAB_STATE_H

#include "browser/chromium.h"
#include "browser/devtools.h"

/*
 * What the parts of a tab share. tab.c opens and closes it, commands.c speaks to it, events.c follows what
 * it does and guards where it goes, settle.c waits for it, survey.c reads it, masking.c hides the passwords
 * in its addresses and input.c acts on it. Their other halves, in page/, run in a world of their own in each
 * frame.
 */

#define WORLD_NAME "farebox"

enum { ANSWER_LIMIT_S = 10, LOAD_LIMIT_S = 15, START_LIMIT_S = 30, SECOND_US = 1000 * 1000 };

/** Our world in one frame's document. */
struct world {
    uint64_t frame; /* its id's hash */
    int64_t context;
};

/** Where a widget of the last reading is. */
struct handle {
    struct world world;
    int64_t element;
    enum widget_kind kind;
};

struct flight {
    uint64_t id;
    int64_t started_us;
    int64_t heard_us; /* when a fetch's answer last brought something; 0 before that, and for other kinds */
};

enum dialog_kind { DIALOG_NONE, DIALOG_ALERT, DIALOG_CONFIRM, DIALOG_PROMPT };

/** An alert, confirm or prompt. While one is open its page answers nothing. */
struct script_dialog {
    enum dialog_kind kind;
    struct buf message;
    struct buf answer;
};

struct tab {
    struct tab_options options;
    struct arena arena;
    struct arena scratch; /* of one reading or action */
    struct chromium browser;
    struct devtools devtools;
    const char *first_url;
    const char *target; /* also the id of the main frame */
    const char *session;

    struct buf url;
    struct buf awaited_url; /* of a document that has been asked for and has not come */
    struct buf refused_url;
    struct buf windows; /* uint64_t: the hashed ids of those that pages have opened */
    struct buf flights; /* struct flight: the requests that may yet change the page */
    struct script_dialog dialog;
    int64_t requests;
    int64_t failures;
    uint64_t awaited_request;
    int64_t awaited_us;
    int64_t stirred_us;  /* when an action, a request or a navigation last began or ended */
    int64_t promised_us; /* when a page asked for a navigation or a window; 0 once that has begun */
    int arrivals;        /* of documents, since the last action */
    int status;
    int coming_status;
    bool is_loading;
    bool stays_busy; /* past the last wait for it */
    bool has_crashed;

    struct buf handles;         /* struct handle */
    struct buf worlds;          /* struct world: of the frames last read, but for the main one */
    struct buf passwords;       /* const char *: those that were typed, or sent in an address */
    struct buf password_fields; /* const char *: the names of those last read */
    uint64_t acted_frame;
    int64_t read_us;
};

/* What returns an int gives -1 if the tab is of no more use, and 1 if only this could not be done. */

/** `text` as a JSON string, in the scratch arena. */
const char *tab_quote(struct tab *tab, struct str text);

/** Handles events for up to `wait_ms`. Fails on a crash, a cancel or the deadline. */
int tab_listen(struct tab *tab, int wait_ms, struct error *err);

int tab_fail_unloaded(struct tab *tab, const struct buf *url, int64_t since_us, struct error *err);

/** Sends a command, to the page once there is a session, and does not wait. */
void tab_send(struct tab *tab, const char *method, const char *params_format, ...) PRINTF_LIKE(3, 4);

/** Waits for the result of the command last sent. A dialog that opens ends the wait. `result` may be NULL. */
int tab_await(struct tab *tab, struct json *result, struct error *err);

int tab_enter(struct tab *tab, const char *frame, struct world *world, struct error *err);

/** `result` is the protocol's remote object. */
int tab_evaluate(struct tab *tab, struct world world, const char *expression, struct json *result,
                 struct error *err);

/** The same for an expression whose value is wanted, as JSON. */
int tab_compute(struct tab *tab, struct world world, const char *expression, struct json *value,
                struct error *err);

/** `url` as an error may quote it, in the scratch arena. */
const char *tab_shown(struct tab *tab, struct str url);

/** The scripts of our world, in the scratch arena. */
const char *tab_world_source(struct tab *tab);

void masking_note_password(struct tab *tab, struct str password);
void masking_note_field(struct tab *tab, struct str name);
/** Learns the passwords in the address that a form asks for, though the page or a profile filled them in. */
void masking_note_form(struct tab *tab, struct arena *arena, struct str url);
/** `url` without the passwords in it. */
struct str masking_apply(const struct tab *tab, struct arena *arena, struct str url);

void events_handle(void *context, struct json method, struct json params);
bool events_may_visit(const struct tab *tab, struct str url);

int settle(struct tab *tab, bool *is_busy, struct error *err);
/** Returns when the page changes, or has not for a few seconds. */
int settle_await_change(struct tab *tab, struct error *err);

int survey(struct tab *tab, struct arena *arena, struct page *page, struct error *err);

/** The id of the entry before this one in the tab's history; 0 if there is none. */
int survey_previous_entry(struct tab *tab, int64_t *entry, struct error *err);

/** The widgets of a script's dialog, as their handles' elements. */
enum { DIALOG_FIELD, DIALOG_ACCEPT, DIALOG_DISMISS };

int input_perform(struct tab *tab, const struct action *action, struct error *err);

#endif
