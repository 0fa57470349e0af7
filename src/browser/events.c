#include "browser/tab_state.h"

#include "base/clock.h"
#include "base/json_write.h"

#include <strings.h>

enum { MOST_FLIGHTS = 256, MOST_WINDOWS = 256 };

struct notice {
    struct tab *tab;
    struct arena *arena;
    struct json params;
};

static struct json member(const struct notice *notice, const char *key) {
    return json_get(notice->params, key);
}

static uint64_t hash_of(const struct notice *notice, struct json id) {
    return str_hash(json_text(notice->arena, id));
}

static bool is_main(const struct notice *notice, struct json frame) {
    return notice->tab->target && json_is(frame, notice->tab->target);
}

static void keep(struct buf *kept, struct json text) {
    buf_truncate(kept, 0);
    json_add_text(kept, text);
}

/* Commands from here must not disturb the one that is awaited. */
static void tell(const struct notice *notice, const char *session, const char *method, const char *key,
                 struct json value, const char *more) {
    devtools_send(&notice->tab->devtools, session, method,
                  arena_printf(notice->arena, "{\"%s\":%.*s%s}", key, STR_ARG(value.span), more));
}

static bool has_scheme(struct str url, struct str scheme) {
    return url.len >= scheme.len && strncasecmp(url.ptr, scheme.ptr, scheme.len) == 0;
}

static bool is_web(struct str url) {
    return has_scheme(url, STR("http://")) || has_scheme(url, STR("https://"));
}

bool events_may_visit(const struct tab *tab, struct str url) {
    return is_web(url) && tab->options.may_visit(tab->options.context, url);
}

static bool is_window(const struct tab *tab, uint64_t frame) {
    for (size_t i = 0; i < BUF_COUNT(&tab->windows, uint64_t); i++) {
        if (BUF_ITEMS(&tab->windows, uint64_t)[i] == frame)
            return true;
    }
    return false;
}

static void await_document(const struct notice *notice, struct json url) {
    struct tab *tab = notice->tab;
    tab->awaited_request = hash_of(notice, member(notice, "networkId"));
    if (!tab->awaited_url.len)
        tab->awaited_us = clock_ticks_us();
    keep(&tab->awaited_url, url);
}

/* The protocol gives a request's fragment apart from its address. */
static void follow_here(const struct notice *notice, struct json request) {
    struct buf url = {0};
    struct buf quoted = {0};
    json_add_text(&url, json_get(request, "url"));
    json_add_text(&url, json_get(request, "urlFragment"));
    json_add_quoted(&quoted, buf_finish_str(&url, notice->arena));
    tell(notice, notice->tab->session, "Page.navigate", "url",
         (struct json){buf_finish_str(&quoted, notice->arena)}, "");
}

/* Every request for a document stops here first: from any frame or window, and each redirect of it. */
static void on_request_paused(const struct notice *notice) {
    struct tab *tab = notice->tab;
    struct json request = member(notice, "request");
    struct json url = json_get(request, "url");
    struct json frame = member(notice, "frameId");
    bool in_main = is_main(notice, frame);
    bool in_window = is_window(tab, hash_of(notice, frame));
    bool allowed = events_may_visit(tab, json_text(notice->arena, url)) &&
                   (!in_window || json_is(json_get(request, "method"), "GET"));
    /* An aborted navigation leaves the page as it was. */
    if (allowed && !in_window)
        tell(notice, NULL, "Fetch.continueRequest", "requestId", member(notice, "requestId"), "");
    else
        tell(notice, NULL, "Fetch.failRequest", "requestId", member(notice, "requestId"),
             ",\"errorReason\":\"Aborted\"");
    if (in_window) {
        tell(notice, NULL, "Target.closeTarget", "targetId", frame, "");
        if (allowed)
            follow_here(notice, request);
    }
    if (allowed && (in_main || in_window))
        await_document(notice, url);
    if (!allowed && (in_main || in_window || hash_of(notice, frame) == tab->acted_frame))
        keep(&tab->refused_url, url);
    tab->promised_us = 0;
    tab->stirred_us = clock_ticks_us();
}

static void on_target_created(const struct notice *notice) {
    struct json target = member(notice, "targetInfo");
    struct buf *windows = &notice->tab->windows;
    if (!json_get(target, "openerId").span.len)
        return;
    if (BUF_COUNT(windows, uint64_t) == MOST_WINDOWS)
        buf_truncate(windows, 0);
    BUF_PUSH(windows, uint64_t, hash_of(notice, json_get(target, "targetId")));
}

/* On a busy machine the request can come well after the click that asks for it. */
static void on_promise(const struct notice *notice) {
    notice->tab->promised_us = clock_ticks_us();
    if (json_is(member(notice, "reason"), "formSubmissionGet"))
        masking_note_form(notice->tab, notice->arena, json_text(notice->arena, member(notice, "url")));
}

static void on_request(const struct notice *notice) {
    static const char *const types[] = {"Script", "Stylesheet", "Document", "XHR", "Fetch"};
    enum { FIRST_COUNTED = 2 };
    struct tab *tab = notice->tab;
    int type = json_index(member(notice, "type"), types, COUNT(types));
    /* The end of a worker's script is reported to the worker alone. */
    if (type < 0 || json_is(member(notice, "loaderId"), "") || member(notice, "redirectResponse").span.len)
        return;
    tab->requests += type >= FIRST_COUNTED;
    tab->stirred_us = clock_ticks_us();
    if (BUF_COUNT(&tab->flights, struct flight) < MOST_FLIGHTS)
        BUF_PUSH(&tab->flights, struct flight, hash_of(notice, member(notice, "requestId")),
                 .started_us = tab->stirred_us);
}

static struct flight *flight_of(const struct notice *notice) {
    struct flight *flights = BUF_ITEMS(&notice->tab->flights, struct flight);
    uint64_t id = hash_of(notice, member(notice, "requestId"));
    for (size_t i = 0; i < BUF_COUNT(&notice->tab->flights, struct flight); i++) {
        if (flights[i].id == id)
            return &flights[i];
    }
    return NULL;
}

static void on_data(const struct notice *notice) {
    struct flight *flight = flight_of(notice);
    if (flight && (flight->heard_us || json_is(member(notice, "type"), "Fetch")))
        flight->heard_us = clock_ticks_us();
}

static void on_request_ended(const struct notice *notice) {
    struct tab *tab = notice->tab;
    /* No document comes of a download or an empty answer, and the old one may never stop loading. */
    if (json_bool(member(notice, "canceled"), false) &&
        hash_of(notice, member(notice, "requestId")) == tab->awaited_request)
        buf_truncate(&tab->awaited_url, 0);
    struct flight *flight = flight_of(notice);
    if (!flight)
        return;
    size_t last = BUF_COUNT(&tab->flights, struct flight) - 1;
    *flight = BUF_ITEMS(&tab->flights, struct flight)[last];
    buf_truncate(&tab->flights, last * sizeof(*flight));
    tab->stirred_us = clock_ticks_us();
}

static void on_response(const struct notice *notice) {
    struct tab *tab = notice->tab;
    struct json type = member(notice, "type");
    struct json response = member(notice, "response");
    int status = (int)json_integer(json_get(response, "status"), 0);
    bool is_document = json_is(type, "Document");
    on_data(notice);
    if (is_document && is_main(notice, member(notice, "frameId")))
        tab->coming_status = status;
    else if (status >= 400 && (is_document || json_is(type, "XHR") || json_is(type, "Fetch")))
        tab->failures += events_may_visit(tab, json_text(notice->arena, json_get(response, "url")));
}

static void on_navigated(const struct notice *notice) {
    struct tab *tab = notice->tab;
    struct json frame = member(notice, "frame");
    struct json unreachable = json_get(frame, "unreachableUrl");
    tab->promised_us = 0;
    tab->stirred_us = clock_ticks_us();
    if (!is_main(notice, json_get(frame, "id")))
        return;
    keep(&tab->url, unreachable.span.len ? unreachable : json_get(frame, "url"));
    json_add_text(&tab->url, json_get(frame, "urlFragment"));
    /* Should a browser show a page without asking, the task at least ends there. */
    if (str_starts_with(buf_str(&tab->url), "http") && !events_may_visit(tab, buf_str(&tab->url)))
        keep(&tab->refused_url, json_get(frame, "url"));
    tab->arrivals++;
    /* Only a page that came with status 200 is kept for going back to. */
    tab->status = json_is(member(notice, "type"), "BackForwardCacheRestore") ? 200 : tab->coming_status;
    tab->coming_status = 0;
    tab->stays_busy = false;
    tab->dialog.kind = DIALOG_NONE;
    buf_truncate(&tab->awaited_url, 0);
    buf_truncate(&tab->flights, 0);
}

static void on_moved_within(const struct notice *notice) {
    notice->tab->promised_us = 0;
    if (is_main(notice, member(notice, "frameId")))
        keep(&notice->tab->url, member(notice, "url"));
}

static void on_started_loading(const struct notice *notice) {
    notice->tab->is_loading |= is_main(notice, member(notice, "frameId"));
    notice->tab->stirred_us = clock_ticks_us();
}

static void on_stopped_loading(const struct notice *notice) {
    if (!is_main(notice, member(notice, "frameId")))
        return;
    notice->tab->is_loading = false;
    buf_truncate(&notice->tab->awaited_url, 0);
}

static void on_dialog(const struct notice *notice) {
    static const char *const kinds[] = {
        [DIALOG_ALERT] = "alert", [DIALOG_CONFIRM] = "confirm", [DIALOG_PROMPT] = "prompt"};
    struct script_dialog *dialog = &notice->tab->dialog;
    int kind = json_index(member(notice, "type"), kinds, COUNT(kinds));
    /* The other kind asks whether to leave the page, which has been decided. */
    if (kind < 0) {
        tell(notice, notice->tab->session, "Page.handleJavaScriptDialog", "accept",
             (struct json){STR("true")}, "");
        return;
    }
    dialog->kind = (enum dialog_kind)kind;
    keep(&dialog->message, member(notice, "message"));
    keep(&dialog->answer, member(notice, "defaultPrompt"));
}

static void on_dialog_closed(const struct notice *notice) {
    notice->tab->dialog.kind = DIALOG_NONE;
}

static void on_crash(const struct notice *notice) {
    notice->tab->has_crashed = true;
}

void events_handle(void *context, struct json method, struct json params) {
    static const struct {
        const char *method;
        void (*handle)(const struct notice *notice);
    } handlers[] = {
        {"Fetch.requestPaused", on_request_paused},
        {"Inspector.detached", on_crash},
        {"Inspector.targetCrashed", on_crash},
        {"Network.dataReceived", on_data},
        {"Network.loadingFailed", on_request_ended},
        {"Network.loadingFinished", on_request_ended},
        {"Network.requestWillBeSent", on_request},
        {"Network.responseReceived", on_response},
        {"Page.frameNavigated", on_navigated},
        {"Page.frameRequestedNavigation", on_promise},
        {"Page.frameStartedLoading", on_started_loading},
        {"Page.frameStoppedLoading", on_stopped_loading},
        {"Page.javascriptDialogClosed", on_dialog_closed},
        {"Page.javascriptDialogOpening", on_dialog},
        {"Page.navigatedWithinDocument", on_moved_within},
        {"Page.windowOpen", on_promise},
        {"Target.targetCreated", on_target_created},
    };
    struct arena arena = {0};
    for (size_t i = 0; i < COUNT(handlers); i++) {
        if (json_is(method, handlers[i].method))
            handlers[i].handle(&(struct notice){context, &arena, params});
    }
    arena_free(&arena);
}
