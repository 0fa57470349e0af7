#include "browser/tab_state.h"

#include "base/clock.h"
#include "base/json_write.h"

#include <event2/http.h>
#include <inttypes.h>
#include <stdlib.h>

enum { TICK_MS = 20 };

const char *tab_quote(struct tab *tab, struct str text) {
    struct buf quoted = {0};
    json_add_quoted(&quoted, text);
    return buf_finish(&quoted, &tab->scratch);
}

static bool is_password(const struct tab *tab, struct arena *arena, struct str encoded) {
    char *value = evhttp_uridecode(arena_copy(arena, encoded), true, NULL);
    bool found = str_index(str_from(value), BUF_ITEMS(&tab->passwords, const char *),
                           BUF_COUNT(&tab->passwords, const char *)) >= 0;
    free(value);
    return found;
}

struct str tab_mask(const struct tab *tab, struct arena *arena, struct str url) {
    struct buf masked = {0};
    for (size_t at = 0; at < url.len;) {
        size_t end = at;
        while (end < url.len && url.ptr[end] != '&' && url.ptr[end] != '#' && url.ptr[end] != '?')
            end++;
        struct str value = str_slice(url, at, end);
        struct str name = str_cut(&value, '=');
        if (tab->passwords.len && value.len && is_password(tab, arena, value))
            buf_printf(&masked, "%.*s=***", STR_ARG(name));
        else
            buf_add(&masked, str_slice(url, at, end));
        buf_add(&masked, str_slice(url, end, end + 1));
        at = end + 1;
    }
    return buf_finish_str(&masked, arena);
}

static struct str shown(struct tab *tab, const struct buf *url) {
    return str_head(tab_mask(tab, &tab->scratch, buf_str(url)), 300);
}

int tab_fail_unloaded(struct tab *tab, const struct buf *url, int64_t since_us, struct error *err) {
    return fail(err, "%.*s did not load: timed out after %.0f s", STR_ARG(shown(tab, url)),
                (double)(clock_ticks_us() - since_us) / SECOND_US);
}

int tab_listen(struct tab *tab, int wait_ms, struct error *err) {
    if (devtools_exchange(&tab->devtools, wait_ms) < 0) {
        chromium_explain_end(&tab->scratch, &tab->browser, err);
        return -1;
    }
    if (tab->has_crashed)
        return fail(err, "the browser's tab crashed or was closed at %.*s", STR_ARG(shown(tab, &tab->url)));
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
    return fail(err, "the page at %.*s is not responding: timed out after %d s",
                STR_ARG(shown(tab, &tab->url)), ANSWER_LIMIT_S);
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
    int status =
        tab_evaluate(tab, world, arena_printf(&tab->scratch, "JSON.stringify(%s)", expression), &result, err);
    if (status != 0)
        return status;
    return json_parse(json_text(&tab->scratch, json_get(result, "value")), value, err) < 0 ? 1 : 0;
}
