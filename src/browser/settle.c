#include "browser/tab_state.h"

#include "base/clock.h"

enum {
    LOOK_EVERY_MS = 10,
    LOOK_WHILE_FETCHING_MS = 100, /* each look takes the page from its own work */
    SILENT_MS = 1000,   /* an answer that the page leaves unread may never be reported as finished */
    QUIET_MS = 40,      /* with no change, request or action: over two frames */
    RESTLESS_MS = 1200, /* a page that changes for this long, as a clock does, always will */
    BUSY_MS = 5000,     /* a request or a spinner is waited for this long */
    CHANGE_MS = 3000,
};

struct signs {
    double quiet_ms; /* since the last change to any frame's content */
    bool is_parsing;
    bool shows_busy;
    bool has_timers;
};

static int64_t ms_since(int64_t then_us) {
    return (clock_ticks_us() - then_us) / 1000;
}

/* One that has been open for long is a stream or a long poll. */
static bool awaits_request(const struct tab *tab) {
    for (size_t i = 0; i < BUF_COUNT(&tab->flights, struct flight); i++) {
        const struct flight *flight = BUF_ITEMS(&tab->flights, struct flight) + i;
        if (ms_since(flight->started_us) < BUSY_MS &&
            (!flight->heard_us || ms_since(flight->heard_us) < SILENT_MS))
            return true;
    }
    return tab->promised_us && ms_since(tab->promised_us) < RESTLESS_MS;
}

static bool is_too_soon(const struct tab *tab, int64_t since_us) {
    return tab->awaited_url.len ||
           ms_since(since_us) < (awaits_request(tab) ? LOOK_WHILE_FETCHING_MS : LOOK_EVERY_MS);
}

static int add_signs(struct tab *tab, struct world world, struct signs *signs, struct error *err) {
    struct json seen;
    int status = tab_compute(tab, world, "signs()", &seen, err);
    double quiet_ms = json_number(json_get(seen, "quiet"), signs->quiet_ms);
    signs->quiet_ms = quiet_ms < signs->quiet_ms ? quiet_ms : signs->quiet_ms;
    signs->is_parsing |= json_bool(json_get(seen, "parsing"), false);
    signs->shows_busy |= json_bool(json_get(seen, "busy"), false);
    signs->has_timers |= json_bool(json_get(seen, "timers"), false);
    return status;
}

static int look(struct tab *tab, struct signs *signs, struct error *err) {
    for (int64_t since_us = clock_ticks_us(); is_too_soon(tab, since_us);) {
        if (tab_listen(tab, LOOK_EVERY_MS / 2, err) < 0)
            return -1;
        if (tab->dialog.kind != DIALOG_NONE)
            break;
    }
    *signs = (struct signs){.quiet_ms = DAY_MS};
    if (tab->dialog.kind != DIALOG_NONE)
        return 0;
    struct world world;
    int status = tab_enter(tab, tab->target, &world, err);
    if (status == 0)
        status = add_signs(tab, world, signs, err);
    /* Between two documents there is nothing to ask. */
    if (status > 0)
        signs->quiet_ms = 0;
    for (size_t i = 0; status >= 0 && i < BUF_COUNT(&tab->worlds, struct world); i++)
        status = add_signs(tab, BUF_ITEMS(&tab->worlds, struct world)[i], signs, err);
    return status < 0 ? -1 : 0;
}

static bool is_quiet(const struct tab *tab, const struct signs *signs) {
    return signs->quiet_ms >= QUIET_MS && ms_since(tab->stirred_us) >= QUIET_MS && !signs->has_timers;
}

int settle(struct tab *tab, bool *is_busy, struct error *err) {
    int64_t started_us = clock_ticks_us();
    int64_t idle_since_us = started_us;
    struct signs signs;
    for (bool is_settled = false; !is_settled;) {
        if (look(tab, &signs, err) < 0)
            return -1;
        if (tab->dialog.kind != DIALOG_NONE)
            return 0;
        if (tab->awaited_us > started_us)
            started_us = tab->awaited_us;
        bool is_arriving = tab->awaited_url.len || (signs.is_parsing && tab->is_loading);
        if (is_arriving && ms_since(started_us) > (int64_t)LOAD_LIMIT_S * SECOND_MS)
            return tab_fail_unloaded(tab, &tab->url, started_us, err);
        /* A spinner or an image that was given up on once is not waited for again. */
        bool is_working = awaits_request(tab) || ((signs.shows_busy || tab->is_loading) && !tab->stays_busy);
        if (is_arriving || is_working)
            idle_since_us = clock_ticks_us();
        bool is_overdue = ms_since(idle_since_us) > RESTLESS_MS || ms_since(started_us) > BUSY_MS;
        is_settled = !is_arriving && (is_overdue || (!is_working && is_quiet(tab, &signs)));
    }
    tab->stays_busy = signs.shows_busy || tab->is_loading;
    *is_busy = signs.shows_busy || awaits_request(tab);
    return 0;
}

int settle_await_change(struct tab *tab, struct error *err) {
    int64_t started_us = clock_ticks_us();
    tab->stays_busy = false;
    while (ms_since(started_us) < CHANGE_MS && tab->dialog.kind == DIALOG_NONE) {
        struct signs signs;
        double unread_ms = (double)ms_since(tab->read_us);
        if (look(tab, &signs, err) < 0)
            return -1;
        if (signs.quiet_ms < unread_ms)
            break;
    }
    return 0;
}
