#include "browser/pilot/guards.h"

#include <strings.h>

struct site {
    struct str host;
    struct str port; /* empty for the scheme's own */
};

static struct site site_of(struct str address) {
    struct phrase found;
    if (!phrase_find(address, "\\A(?:https?://)?(?:[^/?#\\\\]*@)?(?:www\\.|\\*\\.)?([^/?#\\\\]+)", &found))
        return (struct site){0};
    struct site site = {.host = found.group};
    if (says(site.host, ":\\d+\\z"))
        site.port = str_cut_last(&site.host, ':');
    if (str_is(site.port, says(address, "\\Ahttps:") ? "443" : "80"))
        site.port.len = 0;
    return site;
}

static bool is_within(struct site site, struct site home, bool any_port) {
    if (!home.host.len || site.host.len < home.host.len || !(any_port || str_equal(site.port, home.port)))
        return false;
    size_t extra = site.host.len - home.host.len;
    return strncasecmp(site.host.ptr + extra, home.host.ptr, home.host.len) == 0 &&
           (!extra || site.host.ptr[extra - 1] == '.');
}

static bool goal_names(struct str goal, struct site site) {
    /* A host in an email address, or in what the goal forbids, is passed over. */
    static const char named[] =
        "(?:\\b(?:not|never|avoid|without)\\b|n['’]+t\\b)(?:[^.,;]|\\.\\S)*(*SKIP)(*F)|"
        "(?<![\\w@.-])(?:https?://"
        "[\\w.:\\[\\]-]*[\\w\\]]|(?:[\\w-]++(?:\\.[\\w-]++)++|localhost)(?::\\d++)?(?!@))";
    struct phrase found;
    for (; phrase_find(goal, named, &found); goal = text_after(goal, found.whole)) {
        if (is_within(site, site_of(found.whole), false))
            return true;
    }
    return false;
}

bool guard_allows_visit(const struct bounds *bounds, struct str url) {
    if (!says(url, "\\Ahttps?://"))
        return false;
    struct site site = site_of(url);
    bool allowed = is_within(site, site_of(bounds->start), false) || goal_names(bounds->goal, site);
    struct arena arena = {0};
    for (struct json_cursor each = json_walk(bounds->other_sites); !allowed && json_next(&each);) {
        struct site other = site_of(json_text(&arena, each.value));
        allowed = is_within(site, other, !other.port.len);
    }
    arena_free(&arena);
    return allowed;
}

#define BUYS                                                      \
    "buy|purchase|pay|(?:place|confirm|complete|submit) (?:\\w+ " \
    ")?(?:order|purchase|payment)|(?<!cancel |track |view )(?:pre-?)?order(?= now|$)|donate|upgrade"
#define DELETES                                                                                \
    "del(?:ete)?|remove|erase|destroy|discard|trash|wipe|purge|empty (?:the |my )?\\w+|clear " \
    "(?:all|history|data)|deactivate|revoke|(?:close|cancel|terminate) (?:\\w+ "               \
    ")?(?:account|order|subscription|booking|plan)"
#define SENDS "send|(?<!report |flag |edit |view |like |new )post|publish|reply|forward|share|invite|transfer"

static const struct risk {
    const char *name;
    const char *control; /* a button's name, or a dialog's question */
    const char *link;    /* "How to delete a file" is only something to read */
    const char *leave;   /* the start of a part of the goal */
} risks[] = {
    {"buy", "\\b(?:" BUYS ")\\b", "\\A(?:" BUYS ")\\b(?! (?:history|guide))",
     "\\A\\W*(?:" BUYS "|order|check ?out)\\b"},
    {"delete", "\\b(?:" DELETES ")\\b", "\\A(?:" DELETES ")\\b(?![(_.])",
     "\\A\\W*(?:" DELETES "|cancel|clear|get rid of|confirm the (?:deletion|removal))\\b"},
    {"send", "\\b(?:" SENDS ")\\b", "\\A(?:send|publish)\\b(?![(_.])",
     "\\A\\W*(?:" SENDS "|resend|submit|e-?mail|message|contact|write to|ask|request|leave "
     "an?|comment|subscribe|register|sign ?up|book|reserve|apply|report|reset)\\b"},
};

static bool runs_risk(const struct widget *widget, const struct risk *risk) {
    if (widget->kind == WIDGET_LINK)
        return says(widget->name, risk->link);
    /* A list that is called "Pay frequency" only opens. */
    return widget->kind == WIDGET_BUTTON && says(widget->name, risk->control) &&
           !says(widget->hints, "\\bcombobox\\b");
}

/* What the last piece of its address says that it does, as in /items/7/delete. */
static bool leads_to_risk(const struct widget *widget, const struct risk *risk) {
    struct phrase found;
    return (widget->submits || widget->kind == WIDGET_LINK) &&
           phrase_find(widget->address, "[/=](delete|remove|destroy|buy|purchase|pay)(?:/\\d*)?(?:[?&]|\\z)",
                       &found) &&
           says(found.group, risk->control);
}

bool widget_is_risky(const struct widget *widget) {
    for (size_t i = 0; i < COUNT(risks); i++) {
        if (runs_risk(widget, &risks[i]) || leads_to_risk(widget, &risks[i]))
            return true;
    }
    return false;
}

static bool gives_leave(const struct goal *goal, const struct risk *risk) {
    for (size_t i = 0; i < goal->part_count; i++) {
        const struct part *part = &goal->parts[i];
        struct phrase found;
        if (part->kind == PART_FIND || part->kind == PART_OPEN || part->kind == PART_SEARCH)
            continue;
        bool names_control =
            part->kind == PART_CLICK &&
            phrase_find(
                part->text,
                "\\b(?:click|press|tap|hit|push|use) (?:on )?(?:the |its )?(?:\\w+(?: \\w+)?['’]+s )?(.*)",
                &found);
        if (names_control ? says(found.group, risk->link) || says(found.group, risk->leave)
                          : says(part->text, risk->leave) || says(part->verb, risk->leave))
            return true;
        if (phrase_find(part->text, ", and (.*)", &found) && part->kind == PART_ACT &&
            says(found.group, risk->leave))
            return true;
    }
    return false;
}

/* "Open Purge a queue" asks for a page, and a plain address that hints at no act gives only that. */
static bool is_page_named(struct arena *arena, const struct goal *goal, const struct page *page,
                          const struct widget *widget) {
    struct words name = words_of(arena, widget->name);
    if (widget->kind != WIDGET_LINK || says(widget->address, "[?#]") || !says(widget->address, "\\Ahttp") ||
        str_equal(widget->address, page->url))
        return false;
    for (size_t i = 0; i < goal->part_count; i++) {
        if (goal->parts[i].kind == PART_OPEN &&
            words_shared(name, goal->parts[i].words, WEIGHT_PLAIN) == words_count(name, WEIGHT_PLAIN))
            return true;
    }
    return false;
}

static bool is_forbidden(struct arena *arena, const struct goal *goal, const struct widget *widget) {
    struct words name = words_of(arena, widget->name);
    struct words around = words_joined(arena, name, words_of(arena, widget->context));
    for (struct str rest = goal->forbidden; rest.len;) {
        struct str line = str_cut(&rest, '\n');
        struct words banned = words_of(arena, line);
        bool names_it = words_shared(banned, name, WEIGHT_PLAIN) ||
                        (widget->submits && says(line, "\\b(?:submit|send|sav(?:e|ing))"));
        if (names_it && words_shared(banned, around, WEIGHT_EXACT) == words_count(banned, WEIGHT_EXACT) &&
            (widget->kind != WIDGET_LINK || widget_is_risky(widget) ||
             words_shared(name, banned, WEIGHT_PLAIN) == words_count(name, WEIGHT_PLAIN)))
            return true;
    }
    return false;
}

/* Enter in a field presses its form's button. */
static const struct widget *widget_pressed(const struct page *page, const struct action *action) {
    const struct widget *widget = action->widget < page->widget_count ? &page->widgets[action->widget] : NULL;
    if (!widget || action->operation == OP_CLICK)
        return widget;
    if (action->operation != OP_PRESS || !says(action->value, "\\A(?:enter|space| )\\z"))
        return NULL;
    for (size_t i = 0; i < page->widget_count && widget->form && widget->kind > WIDGET_BUTTON; i++) {
        if (page->widgets[i].form == widget->form && page->widgets[i].submits)
            return &page->widgets[i];
    }
    return widget;
}

const char *guard_objection(struct arena *arena, const struct goal *goal, const struct page *page,
                            const struct action *action) {
    if (action->operation == OP_TYPE && secrets_behind(&goal->secrets, action->value).len &&
        page->widgets[action->widget].kind != WIDGET_PASSWORD &&
        !says(page->widgets[action->widget].name, "pass|\\bpin\\b"))
        return "a password is typed only into a password field";
    const struct widget *widget = widget_pressed(page, action);
    if (!widget)
        return NULL;
    bool unticks = widget->kind == WIDGET_CHECKBOX && widget->chosen && !says(goal->forbidden, LEAVES_ALONE);
    if (!unticks && is_forbidden(arena, goal, widget))
        return arena_printf(arena, "the goal forbids \"%.*s\"", STR_ARG(widget->name));
    bool agrees =
        widget->region == REGION_DIALOG && says(widget->name, "\\A(?:ok|yes|confirm|continue|proceed)\\b");
    for (size_t i = 0; i < COUNT(risks); i++) {
        const struct risk *risk = &risks[i];
        bool is_asked = agrees && says(page->dialog, "\\?") && says(page->dialog, risk->control);
        bool says_risk = runs_risk(widget, risk) && !is_page_named(arena, goal, page, widget);
        if ((is_asked || says_risk || leads_to_risk(widget, risk)) && !gives_leave(goal, risk))
            return arena_printf(arena, "\"%.*s\" would %s something, and the goal does not say to",
                                STR_ARG(widget->name), risk->name);
    }
    return NULL;
}
