#include "browser/pilot/sight.h"

#include "base/map.h"

enum { CONTEXT_CHARACTERS = 400, HEADING_CHARACTERS = 4000 };

struct str document_of(struct str url) {
    /* "#/settings" is a page of its own. */
    if (str_contains(url, "#/") || str_contains(url, "#!"))
        return url;
    url = str_cut(&url, '#');
    url.len -= str_ends_with(url, "/index.html") ? sizeof("index.html") - 1 : 0;
    return url;
}

static struct str path_of(struct str url) {
    struct phrase found;
    return phrase_find(url, "\\A\\w+://[^/]*/([^?#]*?)(?:\\.html?)?(?:[?#]|\\z)", &found) ? found.group
                                                                                          : (struct str){0};
}

static void mark_repeated(struct sight *sight) {
    struct map firsts = {0};
    for (size_t i = 0; i < sight->count; i++) {
        struct control *control = &sight->controls[i];
        if (control->widget->kind != WIDGET_BUTTON)
            continue;
        uint64_t key = str_hash(control->widget->name);
        struct control *first = map_get(&firsts, key);
        if (first)
            first->is_repeated = control->is_repeated = true;
        else
            map_put(&firsts, key, control);
    }
    map_free(&firsts);
}

struct sight *sight_of(struct arena *arena, const struct page *page) {
    struct sight *sight = ARENA_NEW(arena, struct sight, 1);
    *sight = (struct sight){arena, *page, ARENA_NEW(arena, struct control, page->widget_count),
                            .count = page->widget_count};
    /* A link that leads nowhere adds a bare "#". */
    struct str url = str_slice(page->url, 0, page->url.len - str_ends_with(page->url, "#"));
    sight->print = str_mix(str_mix(str_mix(str_mix(0, url), page->text), page->dialog), page->notices);
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &page->widgets[i];
        bool shares_context = i && str_equal(widget->context, widget[-1].context);
        sight->controls[i] = (struct control){
            widget, words_of(arena, widget->name),
            shares_context ? sight->controls[i - 1].context
                           : words_of(arena, str_head(widget->context, CONTEXT_CHARACTERS)),
            words_of(arena, widget->kind == WIDGET_LINK ? path_of(widget->address) : widget->hints),
            .is_repeated = false};
        sight->print = str_mix(str_mix(sight->print + widget->chosen, widget->name), widget->value);
    }
    mark_repeated(sight);
    struct str headings = str_head(page->headings, HEADING_CHARACTERS);
    sight->subject =
        words_joined(arena, words_of(arena, page->title), words_of(arena, str_cut(&headings, '\n')));
    sight->headings = words_joined(arena, sight->subject, words_of(arena, headings));
    return sight;
}

struct str sight_heading(const struct sight *sight) {
    struct str headings = sight->page.headings;
    return str_cut(&headings, '\n');
}

size_t sight_count(const struct sight *sight, enum widget_kind kind) {
    size_t count = 0;
    for (size_t i = 0; i < sight->count; i++)
        count += sight->page.widgets[i].kind == kind;
    return count;
}

struct words sight_words(const struct sight *sight) {
    enum { CHARACTERS = 8000 };
    return words_joined(sight->arena, sight->headings,
                        words_of(sight->arena, str_head(sight->page.text, CHARACTERS)));
}

struct words sight_row_name(const struct sight *sight, const struct widget *widget) {
    struct str row = str_head(widget->context, CONTEXT_CHARACTERS);
    return words_of(sight->arena, str_slice(row, 0, str_find(row, STR(" | "))));
}

bool sight_has_link(const struct sight *sight, const struct widget *link) {
    for (size_t i = 0; sight && i < sight->count; i++) {
        const struct widget *own = &sight->page.widgets[i];
        if (str_equal(own->name, link->name) && str_equal(own->address, link->address))
            return true;
    }
    return false;
}

bool widget_is_clickable(const struct widget *widget) {
    return widget->kind == WIDGET_LINK || widget->kind == WIDGET_BUTTON;
}

bool widget_is_search_box(const struct widget *widget) {
    static const char searches[] = "\\b(?:search|query|find|filter|look ?up|keywords?)|(?<!\\S)q(?!\\S)";
    return widget->kind == WIDGET_FIELD && (says(widget->name, searches) || says(widget->hints, searches));
}

size_t sight_named(const struct sight *sight, const char *pattern) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = sight->controls[i].widget;
        if (widget_is_clickable(widget) && !widget->disabled && says(widget->name, pattern))
            return i;
    }
    return NO_WIDGET;
}
