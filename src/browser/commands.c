#include "browser/tab_state.h"

#include "base/clock.h"
#include "base/embedded.h"
#include "base/json_write.h"

#include <inttypes.h>

enum { TICK_MS = 20, MOST_ARRIVALS = 20 };

static const char *const world_scripts[] = {
    "src/browser/page/tree.js",   "src/browser/page/signs.js", "src/browser/page/controls.js",
    "src/browser/page/survey.js", "src/browser/page/reach.js",
};

const char *tab_quote(struct tab *tab, struct str text) {
    struct buf quoted = {0};
    json_add_quoted(&quoted, text);
    return buf_finish(&quoted, &tab->scratch);
}

const char *tab_shown(struct tab *tab, struct str url) {
    return arena_copy(&tab->scratch, str_head(masking_apply(tab, &tab->scratch, url), 300));
}

const char *tab_world_source(struct tab *tab) {
    struct buf source = {0};
    for (size_t i = 0; i < COUNT(world_scripts); i++)
        buf_add(&source, embedded_file(world_scripts[i]));
    return buf_finish(&source, &tab->scratch);
}

int tab_fail_unloaded(struct tab *tab, const struct buf *url, int64_t since_us, struct error *err) {
    return fail(err, "%s did not load: timed out after %.0f s", tab_shown(tab, buf_str(url)),
                (double)(clock_ticks_us() - since_us) / SECOND_US);
}

int tab_listen(struct tab *tab, int wait_ms, struct error *err) {
    if (devtools_exchange(&tab->devtools, wait_ms) < 0) {
        chromium_explain_end(&tab->scratch, &tab->browser, err);
        return -1;
    }
    if (tab->has_crashed)
        return fail(err, "the browser's tab crashed or was closed at %s", tab_shown(tab, buf_str(&tab->url)));
    if (tab->arrivals > MOST_ARRIVALS)
        return fail(err, "%s did not load: it keeps reloading or redirecting",
                    tab_shown(tab, buf_str(&tab->url)));
    if (tab->options.may_go_on && !tab->options.may_go_on(tab->options.context))
        return fail(err, "the task was cancelled");
    int64_t now_us = clock_ticks_us();
    bool is_late = now_us >= tab->options.deadline_us;
    if (tab->awaited_url.len && (is_late || now_us - tab->awaited_us > (int64_t)LOAD_LIMIT_S * SECOND_US))
        return tab_fail_unloaded(tab, &tab->awaited_url, tab->awaited_us, err);
    return is_late ? fail(err, "the time limit passed while waiting for the %s",
                          tab->session ? "page" : "browser")
                   : 0;
}

void tab_send(struct tab *tab, const char *method, const char *params_format, ...) {
    struct buf params = {0};
    va_list args;
    va_start(args, params_format);
    buf_vprintf(&params, params_format, args);
    va_end(args);
    tab->devtools.awaited_id = devtools_send(&tab->devtools, tab->session, method, params.ptr);
    buf_truncate(&tab->devtools.reply, 0);
    buf_free(&params);
}

static int fail_unanswered(struct tab *tab, struct error *err) {
    if (!tab->url.len)
        return fail(err, "the browser (%s) did not answer in %d s", tab->browser.program, START_LIMIT_S);
    return fail(err, "the page at %s is not responding: timed out after %d s",
                tab_shown(tab, buf_str(&tab->url)), ANSWER_LIMIT_S);
}

int tab_await(struct tab *tab, struct json *result, struct error *err) {
    int64_t since_us = clock_ticks_us();
    while (!tab->devtools.reply.len) {
        if (tab->dialog.kind != DIALOG_NONE) {
            error_set(err, "a dialog is open");
            return 1;
        }
        if (tab_listen(tab, TICK_MS, err) < 0)
            return -1;
        /* The browser holds commands back while a document is on its way. */
        if (tab->awaited_url.len)
            since_us = clock_ticks_us();
        if (clock_ticks_us() - since_us >
            (int64_t)(tab->url.len ? ANSWER_LIMIT_S : START_LIMIT_S) * SECOND_US)
            return fail_unanswered(tab, err);
    }
    struct json reply = {buf_finish_str(&tab->devtools.reply, &tab->scratch)};
    struct json found = json_get(reply, "result");
    if (result)
        *result = found;
    if (found.span.len)
        return 0;
    error_set(err, "the browser says: %s",
              json_string(&tab->scratch, json_get(json_get(reply, "error"), "message")));
    return 1;
}

int tab_enter(struct tab *tab, const char *frame, struct world *world, struct error *err) {
    struct json result = {0};
    tab_send(tab, "Page.createIsolatedWorld", "{\"frameId\":%s,\"worldName\":\"" WORLD_NAME "\"}",
             tab_quote(tab, str_from(frame)));
    int status = tab_await(tab, &result, err);
    *world =
        (struct world){str_hash(str_from(frame)), json_integer(json_get(result, "executionContextId"), 0)};
    return status;
}

int tab_evaluate(struct tab *tab, struct world world, const char *expression, struct json *result,
                 struct error *err) {
    struct json reply = {0};
    tab_send(tab, "Runtime.evaluate", "{\"contextId\":%" PRId64 ",\"expression\":%s}", world.context,
             tab_quote(tab, str_from(expression)));
    int status = tab_await(tab, &reply, err);
    *result = json_get(reply, "result");
    if (status != 0 || !json_is(json_get(*result, "subtype"), "error"))
        return status;
    error_set(err, "%.200s", json_string(&tab->scratch, json_get(*result, "description")));
    return 1;
}

/* As one string it crosses several times faster than as the protocol's values. */
int tab_compute(struct tab *tab, struct world world, const char *expression, struct json *value,
                struct error *err) {
    struct json result;
    *value = (struct json){0};
    const char *call = arena_printf(&tab->scratch, "JSON.stringify(%s)", expression);
    int status = tab_evaluate(tab, world, call, &result, err);
    /* The browser gives no scripts to a frame that may run none. */
    if (status > 0 && json_is(json_get(result, "className"), "ReferenceError")) {
        status = tab_evaluate(tab, world, tab_world_source(tab), &result, err);
        if (status == 0)
            status = tab_evaluate(tab, world, call, &result, err);
    }
    if (status != 0)
        return status;
    return json_parse(json_text(&tab->scratch, json_get(result, "value")), value, err) < 0 ? 1 : 0;
}
