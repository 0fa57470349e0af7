#include "browser/pilot/secrets.h"

#include "browser/pilot/words.h"

#include <stdio.h>
#include <strings.h>

#define STAND_IN "hidden#"
#define NAME "(?:pass(?:word|phrase|code|wd)?|pwd?|pin)"
#define VALUE "(\"_*\"|[^\\s\"]+?(?=[,.;)]?(?:\\s|$)))"
#define SIGN_IN "\\b(?:(?:sign|log)(?: me | us |[ -])?(?:in|on)\\b|authenticate|(?=credentials))[^.;]*?"
#define NO_VALUE                                                                                            \
    "(?!(?:and|or|then|to|is|for|of|in|on|as|with|the|a|my|field|box|link|page|button|reset|policy|form|"   \
    "settings?|"                                                                                            \
    "protection|protected|input|strength|hint|expiry|blank|empty|help|rules|requirements|recovery|manager|" \
    "change|confirmation|again|statement|user\\w*|e-?"                                                      \
    "mail|" NAME ")[,.;:]?(?:\\s|$))"

/* Where a goal puts a password. */
static const char places[] =
    "(?<!\\S)" NO_VALUE VALUE " (?:as|for|in|into) (?:the |my |both )?(?:new |current |old |confirm )?" NAME
    "\\b(?! (?:reset|page|policy|\"))"
    "|\\b" NAME
    "\\b(?: field| box| confirmation)?(?: ?[:=] ?| (?:is:? |of |to |as |with |from )?)" NO_VALUE VALUE
    "|" SIGN_IN
    "(?:as|with|using|credentials:?|account:) [^\\s/:]+(?<!http|https|user|name|mail)(?: ?/ ?|:)" NO_VALUE
        VALUE "|" SIGN_IN "(?:as \\S+ (?:with|using)|(?:with|using|credentials) \\S+ and) " NO_VALUE VALUE
    "(?=[,.;]|$| and | then )";

void secrets_add(struct secrets *secrets, struct str value) {
    if (value.len && secrets->count < MOST_SECRETS)
        secrets->values[secrets->count++] = value;
}

struct str secrets_take(struct arena *arena, struct secrets *secrets, struct str goal) {
    struct str blanked = quotes_blanked(arena, goal);
    struct buf out = {0};
    struct phrase found;
    size_t copied = 0;
    while (phrase_find(str_skip(blanked, copied), places, &found)) {
        size_t at = (size_t)(found.group.ptr - blanked.ptr);
        buf_add(&out, str_slice(goal, copied, at));
        buf_printf(&out, "\"" STAND_IN "%c\"", (char)('p' + secrets->count));
        copied = at + found.group.len;
        secrets_add(secrets, unquoted(str_slice(goal, at, copied)));
    }
    buf_add(&out, str_skip(goal, copied));
    return buf_finish_str(&out, arena);
}

bool secrets_may_remain(const struct secrets *secrets, struct str goal) {
    return !secrets->count && says(goal, SIGN_IN "|\\b" NAME "\\b(?! (?:reset|page|policy))");
}

struct str secrets_behind(const struct secrets *secrets, struct str value) {
    bool stands_in = value.len == sizeof(STAND_IN) && str_starts_with(value, STAND_IN);
    size_t index = stands_in ? (size_t)(value.ptr[value.len - 1] - 'p') : SIZE_MAX;
    return index < secrets->count ? secrets->values[index] : (struct str){0};
}

struct str secrets_starred(struct arena *arena, struct str text) {
    struct buf out = {0};
    for (size_t at; (at = str_find(text, STR(STAND_IN))) < text.len;
         text = str_skip(text, at + sizeof(STAND_IN)))
        buf_printf(&out, "%.*s****", STR_ARG(str_slice(text, 0, at)));
    buf_add(&out, text);
    return buf_finish_str(&out, arena);
}

/* How much of the start of `text` spells `secret`, with any of its bytes escaped; 0 if none does. */
static size_t spelling_length(struct str text, struct str secret) {
    size_t at = 0;
    for (size_t i = 0; i < secret.len; i++) {
        char escape[sizeof("%00")];
        if (at < text.len && text.ptr[at] == '%' && text.len - at >= 3 &&
            snprintf(escape, sizeof(escape), "%%%02x", (unsigned char)secret.ptr[i]) > 0 &&
            strncasecmp(text.ptr + at, escape, 3) == 0)
            at += 3;
        else if (at < text.len &&
                 (text.ptr[at] == secret.ptr[i] || (text.ptr[at] == '+' && secret.ptr[i] == ' ')))
            at++;
        else
            return 0;
    }
    return at;
}

struct str secrets_masked(struct arena *arena, const struct secrets *secrets, struct str text) {
    if (!secrets->count)
        return text;
    struct buf out = {0};
    while (text.len) {
        size_t longest = 0;
        for (size_t i = 0; i < secrets->count; i++) {
            size_t len = spelling_length(text, secrets->values[i]);
            longest = len > longest ? len : longest;
        }
        buf_add(&out, longest ? STR("****") : str_slice(text, 0, 1));
        text = str_skip(text, longest ? longest : 1);
    }
    return buf_finish_str(&out, arena);
}

void secrets_mask_page(struct arena *arena, const struct secrets *secrets, struct page *page) {
    struct str *texts[] = {&page->url,      &page->title,  &page->headings,    &page->text,  &page->notices,
                           &page->warnings, &page->dialog, &page->refused_url, &page->footer};
    for (size_t i = 0; i < COUNT(texts); i++)
        *texts[i] = secrets_masked(arena, secrets, *texts[i]);
    struct widget *widgets = ARENA_NEW(arena, struct widget, page->widget_count);
    for (size_t i = 0; i < page->widget_count; i++) {
        struct widget *widget = &widgets[i];
        *widget = page->widgets[i];
        struct str *own[] = {&widget->name, &widget->hints, &widget->context, &widget->value,
                             &widget->address};
        for (size_t k = 0; k < COUNT(own); k++)
            *own[k] = secrets_masked(arena, secrets, *own[k]);
        struct str *options = ARENA_NEW(arena, struct str, widget->option_count);
        for (size_t k = 0; k < widget->option_count; k++)
            options[k] = secrets_masked(arena, secrets, widget->options[k]);
        widget->options = options;
    }
    page->widgets = widgets;
}
