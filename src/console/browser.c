#include "console/browser.h"

#include "base/process.h"
#include "console/token.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __APPLE__
#define DESKTOP_OPENER "open"
#define HAS_DISPLAY true
#else
#define DESKTOP_OPENER "xdg-open"
#define HAS_DISPLAY (is_set(getenv("DISPLAY")) || is_set(getenv("WAYLAND_DISPLAY")))
#endif

struct browser {
    const char *program; /* NULL if there is none */
    struct str arguments;
};

static bool on_own_desktop(void) {
    static const char *const signs[] = {"SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY", "CI"};
    for (size_t i = 0; i < COUNT(signs); i++) {
        if (is_set(getenv(signs[i])))
            return false;
    }
    return HAS_DISPLAY;
}

static const char *runnable(struct arena *arena, struct str name) {
    const char *program = arena_copy(arena, name);
    if (!strchr(program, '/'))
        return name.len ? process_find(arena, program) : NULL;
    return access(program, X_OK) == 0 ? program : NULL;
}

/* By custom $BROWSER lists commands between colons, and the first that exists is used. */
static struct browser browser_find(struct arena *arena) {
    struct browser browser = {0};
    struct str rest = str_from(or_else(getenv("BROWSER"), on_own_desktop() ? DESKTOP_OPENER : NULL));
    while (rest.len && !browser.program) {
        struct str command = str_trim(str_cut(&rest, ':'));
        browser = (struct browser){.program = runnable(arena, command)}; /* its path may hold spaces */
        if (!browser.program) {
            browser.program = runnable(arena, str_cut(&command, ' '));
            browser.arguments = command;
        }
    }
    return browser;
}

bool browser_is_at_hand(struct arena *arena) {
    return on_own_desktop() && browser_find(arena).program;
}

/* The address takes the place of "%s", or else comes last. */
static const char *const *command_line(struct arena *arena, struct browser browser, const char *url) {
    struct buf argv = {0};
    BUF_PUSH(&argv, const char *, browser.program);
    for (struct str rest = browser.arguments; rest.len;) {
        struct str word = str_cut(&rest, ' ');
        size_t at = str_find(word, STR("%s"));
        if (word.len)
            BUF_PUSH(&argv, const char *,
                     arena_printf(arena, "%.*s%s%.*s", STR_ARG(str_slice(word, 0, at)),
                                  at < word.len ? url : "", STR_ARG(str_skip(word, at + 2))));
    }
    if (!str_contains(browser.arguments, "%s"))
        BUF_PUSH(&argv, const char *, url);
    BUF_PUSH(&argv, const char *, NULL);
    return (const char *const *)buf_finish_items(&argv, arena);
}

int browser_open(struct arena *arena, const struct paths *paths, const char *address, const char *page,
                 struct error *err) {
    struct browser browser = browser_find(arena);
    if (!browser.program)
        return 0;
    const char *ticket = ticket_issue(arena, paths, err);
    if (!ticket)
        return -1;
    struct str origin = str_from(address);
    str_cut_last(&origin, '/');
    str_cut_last(&origin, '/');
    /* A browser carries the fragment across the redirect. */
    const char *url = arena_printf(arena, "%.*s/" TICKET_PART "/%s%s", STR_ARG(origin), ticket, page);
    return process_detach(command_line(arena, browser, url), -1, err) < 0 ? -1 : 1;
}
