#include "browser/pilot/parts.h"

#include "browser/pilot/evidence.h"

#include <stdlib.h>

static int page_number(const struct sight *sight) {
    struct phrase found;
    for (size_t i = 0; i < sight->count; i++) {
        if (sight->page.widgets[i].chosen && widget_is_clickable(&sight->page.widgets[i]) &&
            phrase_find(sight->page.widgets[i].name, "\\A(?:page )?(\\d{1,6})\\z", &found))
            return (int)strtol(arena_copy(sight->arena, found.group), NULL, 10);
    }
    bool is_shown = phrase_find(sight->page.text, "\\bpage (\\d{1,6}) ?(?:of|/) ?\\d", &found) ||
                    phrase_find(sight->page.title, "\\bpage (\\d{1,6})", &found) ||
                    phrase_find(sight->page.url, "(?:page[=/_-]?|[?&]p=)(\\d{1,6})", &found);
    return is_shown ? (int)strtol(arena_copy(sight->arena, found.group), NULL, 10) : 0;
}

/* By its number; or, where nothing is paged, by a name such as "Second page". */
static size_t link_to_page(const struct sight *sight, const struct part *part, bool is_unpaged) {
    for (size_t i = 0; i < sight->count && part->ordinal > 0; i++) {
        struct phrase found;
        if (widget_is_clickable(&sight->page.widgets[i]) &&
            phrase_find(sight->page.widgets[i].name, "\\A(?:(?:go to )?page )?(\\d+)\\z", &found) &&
            str_is(found.group, arena_printf(sight->arena, "%d", part->ordinal)))
            return i;
    }
    size_t named = is_unpaged ? sight_named(sight, "\\A\\w+ page\\z") : NO_WIDGET;
    return named != NO_WIDGET &&
                   accounts_for(words_of(sight->arena, part->value), sight->controls[named].name)
               ? named
               : NO_WIDGET;
}

struct next_move part_turn_page(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    struct progress *progress = &pilot->progress;
    size_t next = sight_named(sight, NEXT_PAGE);
    int number = page_number(sight);
    number = number ? number : progress->pages + 1;
    if (progress->pages && (evidence_of_broken_page(sight).len || sight->print == progress->before->print))
        return part->ordinal == ORDINAL_LAST && !evidence_of_broken_page(sight).len
                   ? move_done(pilot, "this is the last page")
                   : move_stop(pilot, false, "the next page did not open");
    if (progress->strays && !words_shared(part->words, sight->headings, WEIGHT_PLAIN))
        return explore(pilot, part);
    if (number == part->ordinal || (part->ordinal == ORDINAL_LAST && next == NO_WIDGET && progress->pages))
        return move_done(pilot, "this is page %d", number);
    size_t link = link_to_page(sight, part, next == NO_WIDGET && !progress->pages);
    if (link != NO_WIDGET)
        return move_expecting(pilot, EXPECT_ARRIVAL, click(link));
    if (next == NO_WIDGET || (part->ordinal > 0 && number > part->ordinal))
        return !progress->pages && words_count(part->words, WEIGHT_PLAIN) && !progress->depth
                   ? explore(pilot, part)
                   : move_stop(pilot, true, "there is no such page: this is page %d", number);
    progress->pages++;
    return move_expecting(pilot, part->ordinal ? EXPECT_LEAD : EXPECT_ARRIVAL, click(next));
}

struct next_move part_answer_dialog(struct pilot *pilot, struct part *part) {
    size_t button = target_in_dialog(pilot->sight, part->text);
    bool agrees = says(part->verb, "confirm|ok|yes");
    if (button != NO_WIDGET)
        return move_expecting(pilot, agrees ? EXPECT_EFFECT : EXPECT_CHANGE, click(button));
    /* Some banners keep the refusal behind their settings. */
    size_t settings = says(part->verb, "reject|decline|refuse")
                          ? sight_named(pilot->sight, "\\A(?:customi[sz]e|(?:manage|cookie|more) (?:\\w+ )?"
                                                      "(?:cookies|preferences|settings|options|choices))")
                          : NO_WIDGET;
    if (settings != NO_WIDGET && pilot->sight->page.dialog.len && pilot_first_try(pilot, OP_CLICK))
        return move_expecting(pilot, EXPECT_LEAD, click(settings));
    bool is_optional = says(pilot->goal.text, "\\b(?:if|any)\\b") ||
                       (pilot->has_cleared && says(part->verb, "dismiss|close|rid"));
    if (is_optional && !pilot->sight->page.dialog.len)
        return move_done(pilot, "no dialog is open");
    part->words = words_of(pilot->arena, part->text);
    struct target target = target_named(pilot->sight, part, NULL);
    button = target.widget == NO_WIDGET && agrees ? sight_named(pilot->sight, "\\A(?:yes|confirm)\\b")
                                                  : target.widget;
    if (button != NO_WIDGET)
        return move_expecting(pilot, EXPECT_EFFECT, click(button));
    return pilot->progress.waits++ < 2
               ? move_of(OP_WAIT, NO_WIDGET, STR(""))
               : move_stop(pilot, true, "no dialog has a button for \"%.*s\"", STR_ARG(part->text));
}

struct next_move part_await(struct pilot *pilot, struct part *part) {
    enum { MOST_WAITS = 6 };
    const struct sight *sight = pilot->sight;
    struct words shown = sight_words(sight);
    bool has_names =
        words_shared(part->words, shown, WEIGHT_EXACT) == words_count(part->words, WEIGHT_EXACT) ||
        says(part->text, "\\d ?s(?:ec\\w*)?\\b");
    bool has_come =
        has_names && ((words_count(part->words, WEIGHT_PLAIN) && accounts_for(shown, part->words)) ||
                      (!pilot->part && !words_count(part->words, WEIGHT_PLAIN)) || pilot_next_part(pilot) ||
                      (pilot->progress.before && pilot->progress.before->print != sight->print) ||
                      (pilot->part && pilot->progress.waits));
    struct str trouble = evidence_of_broken_page(sight);
    if (trouble.len)
        return move_stop(pilot, false, "the page says: %.*s", STR_ARG(trouble));
    if (has_come && !evidence_of_waiting(sight))
        return move_done(pilot, "the page has loaded");
    if (pilot->progress.waits++ == MOST_WAITS)
        return move_stop(pilot, false, "it did not come: %.*s", STR_ARG(part->text));
    return move_expecting(pilot, EXPECT_NOTHING, (struct action){OP_WAIT, .widget = NO_WIDGET});
}

struct next_move part_go_back(struct pilot *pilot, struct part *part) {
    if (words_count(part->words, WEIGHT_PLAIN) && !says(part->text, "\\b(?:results|list|previous)\\b")) {
        part->kind = PART_OPEN;
        return part_advance(pilot, part);
    }
    size_t link = sight_named(pilot->sight, "\\A\\W*prev(?:ious)?\\b");
    if (link != NO_WIDGET && (!pilot->sight->page.can_go_back || says(part->text, "\\b(?:link|chapter)\\b")))
        return move_expecting(pilot, EXPECT_ARRIVAL, click(link));
    if (!pilot->sight->page.can_go_back)
        return move_stop(pilot, false, "there is no page to go back to");
    return move_expecting(pilot, EXPECT_ARRIVAL, (struct action){OP_BACK, .widget = NO_WIDGET});
}

struct next_move part_press(struct pilot *pilot, struct part *part) {
    static const char *const keys[][2] = {{"\\A(?:enter|return)", "Enter"},
                                          {"\\Aesc", "Escape"},
                                          {"\\Atab", "Tab"},
                                          {"\\Aspace", "Space"},
                                          {"\\Aback", "Backspace"},
                                          {"page ?up", "PageUp"},
                                          {"page ?down", "PageDown"},
                                          {"up", "ArrowUp"},
                                          {"down", "ArrowDown"},
                                          {"left", "ArrowLeft"},
                                          {"right", "ArrowRight"}};
    struct action action = {OP_PRESS, NO_WIDGET, part->value};
    for (size_t i = COUNT(keys); i-- > 0;)
        action.value = says(part->value, keys[i][0]) ? str_from(keys[i][1]) : action.value;
    bool sends = str_is(action.value, "Enter") && has_unsent_form(pilot);
    for (size_t i = 0; i < pilot->sight->count && sends; i++) {
        const struct widget *widget = &pilot->sight->page.widgets[i];
        if (widget->form == pilot->form &&
            (widget->kind == WIDGET_FIELD ? widget->value.len : widget->kind == WIDGET_PASSWORD))
            action.widget = i;
    }
    if (action.widget == NO_WIDGET)
        return move_expecting(pilot, EXPECT_CHANGE, action);
    bool searches = widget_is_search_box(&pilot->sight->page.widgets[action.widget]);
    pilot->before_search = searches ? pilot->sight : pilot->before_search;
    pilot->filled = NULL;
    pilot->owes_submit = false;
    return move_expecting(pilot, searches ? EXPECT_RESULTS : EXPECT_EFFECT, action);
}

struct next_move part_scroll(struct pilot *pilot, struct part *part) {
    bool is_enough = pilot->progress.pages++ && (pilot_next_part(pilot) || !says(part->text, "bottom|end"));
    return pilot->sight->page.can_scroll && !is_enough ? move_of(OP_SCROLL, NO_WIDGET, STR(""))
                                                       : move_done(pilot, "the page is scrolled");
}
