#include "browser/tab_state.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

struct key {
    const char *name;
    int code;
    const char *text;
};

static const struct key keys[] = {
    {"Enter", 13, "\r"},    {"Tab", 9, ""},        {"Escape", 27, ""},    {"Space", 32, " "},
    {"Backspace", 8, ""},   {"Delete", 46, ""},    {"ArrowLeft", 37, ""}, {"ArrowUp", 38, ""},
    {"ArrowRight", 39, ""}, {"ArrowDown", 40, ""}, {"PageUp", 33, ""},    {"PageDown", 34, ""},
    {"End", 35, ""},        {"Home", 36, ""},
};

static int cannot(struct error *err, const char *why) {
    error_set(err, "%s", why);
    return 1;
}

/* An event that opens a dialog or leaves the page gets no answer, but it did arrive. */
static int await_delivery(struct tab *tab, struct error *err) {
    return tab_await(tab, NULL, err) < 0 ? -1 : 0;
}

/* Calls a function of page/reach.js, which says in a word what came of it. */
static int ask(struct tab *tab, const struct handle *handle, const char *function, struct str text,
               struct json *outcome, struct error *err) {
    const char *call = arena_printf(&tab->scratch, "%s(surveyed[%" PRId64 "], %s)", function, handle->element,
                                    tab_quote(tab, text));
    int status = tab_compute(tab, handle->world, call, outcome, err);
    if (status > 0 && tab->dialog.kind != DIALOG_NONE)
        return 0;
    return status == 0 && json_type(*outcome) == JSON_NULL ? cannot(err, "the control cannot be reached")
                                                           : status;
}

static int strike(struct tab *tab, struct key key, struct error *err) {
    const char *name = tab_quote(tab, str_from(same_text(key.text, " ") ? " " : key.name));
    const char *which =
        arena_printf(&tab->scratch, "\"key\":%s,\"code\":%s,\"windowsVirtualKeyCode\":%d", name,
                     tab_quote(tab, str_from(key.name == key.text ? "" : key.name)), key.code);
    tab_send(tab, "Input.dispatchKeyEvent", "{\"type\":\"%s\",%s,\"text\":%s}",
             is_set(key.text) ? "keyDown" : "rawKeyDown", which, tab_quote(tab, str_from(key.text)));
    tab_send(tab, "Input.dispatchKeyEvent", "{\"type\":\"keyUp\",%s}", which);
    return await_delivery(tab, err);
}

static int press(struct tab *tab, struct str name, struct error *err) {
    const char *text = arena_copy(&tab->scratch, name);
    for (size_t i = 0; i < COUNT(keys); i++) {
        if (strcasecmp(text, keys[i].name) == 0)
            return strike(tab, keys[i], err);
    }
    if (!name.len || str_head(name, 1).len != name.len)
        return cannot(err, "there is no such key");
    int first = (unsigned char)text[0];
    return strike(tab, (struct key){text, isalnum(first) ? toupper(first) : 0, text}, err);
}

/* A frame knows its own coordinates only, so the browser is asked where one of its boxes is in the window. */
static int locate(struct tab *tab, const struct handle *handle, struct json spot, double *x, double *y,
                  struct error *err) {
    struct json found;
    *x = json_number(json_get(spot, "x"), 0);
    *y = json_number(json_get(spot, "y"), 0);
    if (handle->world.frame == str_hash(str_from(tab->target)))
        return 0;
    int status = tab_evaluate(tab, handle->world, "aimedAt", &found, err);
    if (status != 0)
        return status;
    tab_send(tab, "DOM.getContentQuads", "{\"objectId\":%s}",
             tab_quote(tab, json_text(&tab->scratch, json_get(found, "objectId"))));
    status = tab_await(tab, &found, err);
    struct json_cursor quads = json_walk(json_get(found, "quads"));
    if (status != 0 || !json_next(&quads))
        return status < 0 ? -1 : cannot(err, "the control is not shown");
    struct json_cursor corner = json_walk(quads.value);
    json_next(&corner);
    *x += json_number(corner.value, 0) - json_number(json_get(spot, "left"), 0);
    json_next(&corner);
    *y += json_number(corner.value, 0) - json_number(json_get(spot, "top"), 0);
    return 0;
}

static int click(struct tab *tab, const struct handle *handle, struct error *err) {
    static const char *const events[] = {
        "\"type\":\"mouseMoved\"",
        "\"type\":\"mousePressed\",\"button\":\"left\",\"buttons\":1,\"clickCount\":1",
        "\"type\":\"mouseReleased\",\"button\":\"left\",\"clickCount\":1",
    };
    struct json spot;
    double x = 0;
    double y = 0;
    int status = ask(tab, handle, "aim", STR(""), &spot, err);
    struct json refused = json_get(spot, "refused");
    if (status == 0 && refused.span.len) {
        json_add_text(&tab->refused_url, refused);
        return 0;
    }
    if (status == 0)
        status = locate(tab, handle, spot, &x, &y, err);
    if (status != 0)
        return status;
    for (size_t i = 0; i < COUNT(events); i++)
        tab_send(tab, "Input.dispatchMouseEvent", "{%s,\"x\":%.2f,\"y\":%.2f}", events[i], x, y);
    return await_delivery(tab, err);
}

/* The last character is a keystroke, for the pages that listen for those. */
static int type(struct tab *tab, const struct handle *handle, struct str text, struct error *err) {
    struct json outcome;
    if (handle->kind == WIDGET_PASSWORD)
        masking_note_password(tab, text);
    int status = ask(tab, handle, "prepareToType", text, &outcome, err);
    if (status != 0 || !json_is(outcome, "selected"))
        return status;
    if (!text.len)
        return press(tab, STR("Delete"), err);
    struct str last = str_tail(text, 1);
    if (last.len > 1 || iscntrl((unsigned char)last.ptr[0]))
        last.len = 0;
    if (text.len > last.len) {
        tab_send(tab, "Input.insertText", "{\"text\":%s}",
                 tab_quote(tab, str_slice(text, 0, text.len - last.len)));
        status = await_delivery(tab, err);
    }
    return status == 0 && last.len ? press(tab, last, err) : status;
}

static int scroll(struct tab *tab, struct str direction, struct error *err) {
    struct handle handle = {0};
    struct json outcome;
    int status = tab_enter(tab, tab->target, &handle.world, err);
    if (status == 0)
        status = ask(tab, &handle, "scrollOn", direction, &outcome, err);
    for (size_t i = 0; status > 0 && i < BUF_COUNT(&tab->worlds, struct world); i++) {
        handle.world = BUF_ITEMS(&tab->worlds, struct world)[i];
        status = ask(tab, &handle, "scrollOn", direction, &outcome, err);
    }
    return status;
}

static int go_back(struct tab *tab, struct error *err) {
    int64_t entry = 0;
    int status = survey_previous_entry(tab, &entry, err);
    if (status != 0 || !entry)
        return status < 0 ? -1 : cannot(err, "there is no page to go back to");
    tab_send(tab, "Page.navigateToHistoryEntry", "{\"entryId\":%" PRId64 "}", entry);
    return await_delivery(tab, err);
}

static int answer_dialog(struct tab *tab, const struct handle *handle, const struct action *action,
                         struct error *err) {
    struct script_dialog *dialog = &tab->dialog;
    int64_t element = handle && !handle->world.context ? handle->element : -1;
    if (action->operation == OP_TYPE && element == DIALOG_FIELD) {
        buf_truncate(&dialog->answer, 0);
        buf_add(&dialog->answer, action->value);
        return 0;
    }
    bool clicks = action->operation == OP_CLICK;
    bool presses = action->operation == OP_PRESS;
    bool accepts = (clicks && element == DIALOG_ACCEPT) || (presses && str_is(action->value, "Enter"));
    if (!accepts && !(clicks && element == DIALOG_DISMISS) && !(presses && str_is(action->value, "Escape")))
        return cannot(err, "a dialog is open");
    dialog->kind = DIALOG_NONE;
    tab_send(tab, "Page.handleJavaScriptDialog", "{\"accept\":%s,\"promptText\":%s}",
             accepts ? "true" : "false", tab_quote(tab, buf_str(&dialog->answer)));
    return await_delivery(tab, err);
}

int input_perform(struct tab *tab, const struct action *action, struct error *err) {
    const struct handle *handle = action->widget < BUF_COUNT(&tab->handles, struct handle)
                                      ? BUF_ITEMS(&tab->handles, struct handle) + action->widget
                                      : NULL;
    struct json outcome;
    tab->acted_frame = handle ? handle->world.frame : 0;
    if (tab->dialog.kind != DIALOG_NONE)
        return answer_dialog(tab, handle, action, err);
    switch (action->operation) {
    case OP_CLICK:
        return handle ? click(tab, handle, err) : cannot(err, "there is nothing to click");
    case OP_TYPE:
        return handle ? type(tab, handle, action->value, err) : cannot(err, "there is nowhere to type");
    case OP_SELECT:
        return handle ? ask(tab, handle, "choose", action->value, &outcome, err)
                      : cannot(err, "there is nothing to choose from");
    case OP_PRESS: {
        int status = handle ? ask(tab, handle, "giveFocus", STR(""), &outcome, err) : 0;
        return status == 0 ? press(tab, action->value, err) : status;
    }
    case OP_SCROLL:
        return scroll(tab, action->value, err);
    case OP_BACK:
        return go_back(tab, err);
    case OP_WAIT:
        return settle_await_change(tab, err);
    default:
        return 0;
    }
}
