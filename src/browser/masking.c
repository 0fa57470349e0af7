#include "browser/tab_state.h"

#include <event2/http.h>
#include <stdlib.h>
#include <string.h>

static const char *decoded(struct arena *arena, struct str encoded) {
    char *text = evhttp_uridecode(arena_copy(arena, encoded), true, NULL);
    const char *kept = arena_copy(arena, str_from(text));
    free(text);
    return kept;
}

static bool is_listed(const struct buf *list, struct str text) {
    return str_index(text, BUF_ITEMS(list, const char *), BUF_COUNT(list, const char *)) >= 0;
}

static void add_once(struct tab *tab, struct buf *list, struct str text) {
    if (text.len && !is_listed(list, text))
        BUF_PUSH(list, const char *, arena_copy(&tab->arena, text));
}

void masking_note_password(struct tab *tab, struct str password) {
    add_once(tab, &tab->passwords, password);
}

void masking_note_field(struct tab *tab, struct str name) {
    add_once(tab, &tab->password_fields, name);
}

void masking_note_form(struct tab *tab, struct arena *arena, struct str url) {
    struct str query = str_cut(&url, '#');
    str_cut(&query, '?');
    while (query.len) {
        struct str value = str_cut(&query, '&');
        if (is_listed(&tab->password_fields, str_from(decoded(arena, str_cut(&value, '=')))))
            masking_note_password(tab, str_from(decoded(arena, value)));
    }
}

static size_t find_any(struct str text, size_t from, const char *marks) {
    while (from < text.len && !strchr(marks, text.ptr[from]))
        from++;
    return from;
}

/* Masks the password of "scheme://user:password@host", and returns how much of `url` it has added. */
static size_t add_credentials(struct buf *masked, struct str url) {
    size_t start = str_find(url, STR("://")) + STR("://").len;
    struct str password = str_slice(url, start, find_any(url, start, "/?#"));
    if (!str_contains(password, "@"))
        return 0;
    str_cut_last(&password, '@');
    size_t end = start + password.len;
    struct str user = str_cut(&password, ':');
    if (!password.len)
        return 0;
    buf_printf(masked, "%.*s:***", STR_ARG(str_slice(url, 0, start + user.len)));
    return end;
}

struct str masking_apply(const struct tab *tab, struct arena *arena, struct str url) {
    struct buf masked = {0};
    size_t at = add_credentials(&masked, url);
    while (tab->passwords.len && at < url.len) {
        size_t end = find_any(url, at, "&#?");
        struct str value = str_slice(url, at, end);
        struct str name = str_cut(&value, '=');
        if (value.len && is_listed(&tab->passwords, str_from(decoded(arena, value))))
            buf_printf(&masked, "%.*s=***", STR_ARG(name));
        else
            buf_add(&masked, str_slice(url, at, end));
        buf_add(&masked, str_slice(url, end, end + 1));
        at = end + 1;
    }
    buf_add(&masked, str_skip(url, at));
    return buf_finish_str(&masked, arena);
}
