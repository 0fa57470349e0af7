#include "browser/tab_state.h"

#include "base/clock.h"
#include "base/embedded.h"

#include <stdlib.h>

enum { SAVING_MS = 5000, MOST_READINGS = 5 };

struct tab *tab_open(const struct tab_options *options, const char *url, struct error *err) {
    struct tab *tab = memory_resize(NULL, 1, sizeof(*tab));
    *tab = (struct tab){.options = *options, .browser = {.socket = -1, .lifeline = -1}};
    tab->first_url = arena_copy(&tab->arena, str_from(url));
    int status = events_may_visit(tab, str_from(url))
                     ? chromium_start(&tab->arena, options, &tab->browser, err)
                     : fail(err, "cannot open \"%s\": give an http:// or https:// address",
                            tab_shown(tab, str_from(url)));
    if (status < 0) {
        tab_close(tab);
        return NULL;
    }
    tab->devtools = (struct devtools){tab->browser.socket, events_handle, .context = tab};
    tab_send(tab, "Target.createTarget", "{\"url\":\"about:blank\"}");
    devtools_exchange(&tab->devtools, 0);
    return tab;
}

static int await_string(struct tab *tab, const char *key, const char **text, struct error *err) {
    struct json result;
    if (tab_await(tab, &result, err) != 0)
        return -1;
    *text = json_string(&tab->arena, json_get(result, key));
    return 0;
}

/* These hold for the whole browser, so for new windows too. Nothing is loaded unless they are accepted. */
static int set_guards(struct tab *tab, struct error *err) {
    static const char *const guards[][2] = {
        {"Fetch.enable", "{\"patterns\":[{\"resourceType\":\"Document\"}]}"},
        {"Browser.setDownloadBehavior", "{\"behavior\":\"deny\"}"},
        {"Target.setDiscoverTargets", "{\"discover\":true}"},
    };
    for (size_t i = 0; i < COUNT(guards); i++) {
        tab_send(tab, guards[i][0], "%s", guards[i][1]);
        if (tab_await(tab, NULL, err) != 0)
            return -1;
    }
    return 0;
}

static int prepare_page(struct tab *tab, struct error *err) {
    tab_send(tab, "Inspector.enable", "{}");
    tab_send(tab, "Page.enable", "{}");
    tab_send(tab, "Network.enable", "{\"maxTotalBufferSize\":0,\"maxPostDataSize\":1}");
    /* A service worker could answer for a document unasked. */
    tab_send(tab, "Network.setBypassServiceWorker", "{\"bypass\":true}");
    tab_send(tab, "Page.setInterceptFileChooserDialog", "{\"enabled\":true}");
    tab_send(tab, "Emulation.setFocusEmulationEnabled", "{\"enabled\":true}");
    tab_send(tab, "Page.addScriptToEvaluateOnNewDocument", "{\"worldName\":\"" WORLD_NAME "\",\"source\":%s}",
             tab_quote(tab, str_from(tab_world_source(tab))));
    tab_send(tab, "Page.addScriptToEvaluateOnNewDocument", "{\"source\":%s}",
             tab_quote(tab, embedded_file("src/browser/page/timers.js")));
    /* A navigation that overtook these would get no scripts. */
    return tab_await(tab, NULL, err) != 0 ? -1 : 0;
}

static int load_first_page(struct tab *tab, struct error *err) {
    if (await_string(tab, "targetId", &tab->target, err) < 0 || set_guards(tab, err) < 0)
        return -1;
    tab_send(tab, "Target.attachToTarget", "{\"targetId\":%s,\"flatten\":true}",
             tab_quote(tab, str_from(tab->target)));
    if (await_string(tab, "sessionId", &tab->session, err) < 0 || prepare_page(tab, err) < 0)
        return -1;
    struct json result = {0};
    tab_send(tab, "Page.navigate", "{\"url\":%s}", tab_quote(tab, str_from(tab->first_url)));
    int status = tab_await(tab, &result, err);
    const char *first = tab_shown(tab, str_from(tab->first_url));
    if (status != 0 && tab->dialog.kind == DIALOG_NONE)
        return status < 0 ? -1 : fail_within(err, "cannot open %s", first);
    const char *problem = json_string(&tab->scratch, json_get(result, "errorText"));
    if (tab->refused_url.len && is_set(problem))
        return fail(err, "%s leads to %s, another site; start there, or allow it with browser.sites", first,
                    tab_shown(tab, buf_str(&tab->refused_url)));
    if (json_bool(json_get(result, "isDownload"), false))
        problem = "it is a file to download, not a page";
    return is_set(problem) ? fail(err, "%s did not load: %s", first, problem) : 0;
}

int tab_read(struct tab *tab, struct arena *arena, struct page *page, struct error *err) {
    arena_reset(&tab->scratch);
    if (!tab->session && load_first_page(tab, err) < 0)
        return -1;
    /* A page may leave, or open a dialog, while it is being read. */
    for (int i = 0; i < MOST_READINGS; i++) {
        struct page seen = {0};
        if (settle(tab, &seen.is_busy, err) < 0)
            return -1;
        tab->read_us = clock_ticks_us();
        int status = survey(tab, arena, &seen, err);
        if (status == 0)
            *page = seen;
        if (status <= 0)
            return status;
    }
    return fail_within(err, "cannot read the page");
}

int tab_act(struct tab *tab, const struct action *action, struct error *err) {
    arena_reset(&tab->scratch);
    buf_truncate(&tab->refused_url, 0);
    tab->arrivals = 0;
    int status = input_perform(tab, action, err);
    tab->stirred_us = clock_ticks_us();
    return status;
}

void tab_close(struct tab *tab) {
    if (!tab)
        return;
    /* Only a profile that is kept is worth an orderly exit, which the browser begins when we hang up. */
    chromium_end(&tab->browser, is_set(tab->options.profile) ? SAVING_MS : 0);
    devtools_free(&tab->devtools);
    struct buf *buffers[] = {
        &tab->url,          &tab->awaited_url, &tab->refused_url, &tab->windows,         &tab->flights,
        &tab->handles,      &tab->worlds,      &tab->passwords,   &tab->password_fields, &tab->dialog.message,
        &tab->dialog.answer};
    for (size_t i = 0; i < COUNT(buffers); i++)
        buf_free(buffers[i]);
    arena_free(&tab->scratch);
    arena_free(&tab->arena);
    free(tab);
}
