#include "browser/pilot/leads.h"

#include "browser/pilot/guards.h"
#include "browser/pilot/target.h"

uint64_t lead_key(const struct widget *widget) {
    bool goes_somewhere =
        widget->kind == WIDGET_LINK && widget->address.len && !str_ends_with(widget->address, "#");
    return goes_somewhere ? str_hash(document_of(widget->address))
                          : str_mix(str_hash(widget->name), widget->context);
}

/* "Apply for Pastry Chef with name ...": the button says the verb, in the row that has the first name given,
 * and values are left for the form that it opens. */
static bool opens_row_form(const struct part *part, const struct control *control) {
    struct words name = part->words;
    if (part->kind != PART_ACT || !name.count || !words_include(control->name, name.at))
        return false;
    for (name.at++, name.count--; name.count && name.at->weight != WEIGHT_EXACT; name.count--)
        name.at++;
    size_t length = 0;
    while (length < name.count && name.at[length].weight == WEIGHT_EXACT &&
           name.at[length].literal.ptr == name.at->literal.ptr)
        length++;
    return length && words_count((struct words){name.at + length, name.count - length}, WEIGHT_EXACT) &&
           says(part->text, "\\b(?:with|using|as|name|e-?mail|saying)\\b|:") &&
           accounts_for(control->context, (struct words){name.at, length});
}

static bool is_only_target(const struct sight *sight, const struct part *part,
                           const struct control *control) {
    struct target target = target_named(sight, part, NULL);
    bool names_row = words_shared(part->words, control->context, WEIGHT_PLAIN) >
                     words_shared(part->words, control->name, WEIGHT_PLAIN);
    return target.widget == (size_t)(control - sight->controls) && !target.is_ambiguous &&
           (!control->is_repeated || names_row);
}

/* "Freeze my membership for 2 months": the button is all of the start, so the rest is for what it opens. */
static bool opens_own_form(const struct sight *sight, const struct part *part,
                           const struct control *control) {
    if (part->kind != PART_ACT || control->widget->form || !words_include(control->name, part->words.at))
        return false;
    struct part head = part_loosened(sight, part);
    for (head.words.count = 1; head.words.count + 1 < part->words.count; head.words.count++) {
        const struct word *word = &part->words.at[head.words.count];
        if (!word->literal.len && (word_among(word, "with as saying called named titled because giving") ||
                                   (word_among(word, "for") && word_is_number(word + 1))))
            return accounts_for(head.words, control->name) && is_only_target(sight, &head, control);
    }
    return false;
}

/* The only "Cancel" in a list may still be that of another row. */
static bool is_of_page(const struct sight *sight, const struct part *part, const struct control *control) {
    return !str_contains(control->widget->context, " | ") ||
           words_shared(part->words, words_joined(sight->arena, control->context, sight->subject),
                        WEIGHT_EXACT) ||
           !words_count(part->words, WEIGHT_EXACT);
}

/* A link that each row repeats, and that does not say that it shows something, may well act on its row. */
static bool is_row_action(const struct sight *sight, const struct control *control) {
    enum { NEIGHBOURS = 8 };
    const struct widget *link = control->widget;
    size_t at = (size_t)(control - sight->controls);
    if (!link->group || !says(link->address, "[?#]|/(?:\\d+/\\w+|\\w+/\\d+)/?\\z") ||
        says(link->name, "\\b(?:view|open|details?|more|read|show|see|info|edit|manage|settings|profile|here|"
                         "history|logs?|comments?)\\b"))
        return false;
    for (size_t i = at > NEIGHBOURS ? at - NEIGHBOURS : 0; i < sight->count && i <= at + NEIGHBOURS; i++) {
        const struct widget *other = &sight->page.widgets[i];
        if (other->group == link->group && str_equal(other->name, link->name) &&
            !str_equal(other->address, link->address))
            return true;
    }
    return false;
}

bool is_lead(const struct pilot *pilot, const struct part *part, const struct control *control) {
    const struct widget *widget = control->widget;
    if (widget->opens_form && !control->is_repeated && is_of_page(pilot->sight, part, control) &&
        part->kind >= PART_ACT && part->kind <= PART_SET && !widget->disabled &&
        words_shared(control->name, part->words, WEIGHT_PLAIN))
        return !map_get(&pilot->progress.tried, lead_key(widget));
    if (!widget_is_clickable(widget) || widget->disabled || widget->submits || widget_is_risky(widget) ||
        map_get(&pilot->progress.tried, lead_key(widget)) ||
        says(widget->name, "(?:sign|log) ?(?:out|off)|unsubscribe|\\A\\W*add\\W*\\z|\\A(?:add "
                           "to|approve|reject|cancel|reset)\\b") ||
        (says(widget->name, "\\Aarchive\\b") && widget->region != REGION_NAVIGATION) ||
        is_near_miss(control->name, part->words) || names_another(control->name, part->words))
        return false;
    if (widget->kind == WIDGET_LINK && is_row_action(pilot->sight, control) && !opens_row_form(part, control))
        return false;
    if (widget->kind == WIDGET_LINK) {
        struct bounds here = {.start = pilot->sight->page.url, .goal = pilot->goal.text};
        return guard_allows_visit(&here, widget->address) &&
               !says(widget->address, "\\.(?:pdf|zip|gz|csv)\\z");
    }
    if (widget->chosen)
        return false;
    bool shows =
        says(widget->hints, "\\b(?:tab|summary|menu\\w*|combobox|accordion|expand\\w*)\\b") ||
        says(widget->name, "\\A\\W*(?:menu|more|show|view|details|options|actions|expand|open)\\b|\\?\\z");
    bool opens_form =
        part->kind != PART_OPEN && part->kind != PART_FIND &&
        says(widget->name, "\\A\\W*(?:edit|rename|new|add|create|change|compose|write|sign|log|search|filter|"
                           "sort|settings|preferences|contact)") &&
        (words_shared(control->name, part->words, WEIGHT_PLAIN) || says(widget->name, "\\Aedit"));
    /* "Choose collection day", for "choose Saturday as my collection day". */
    bool is_spelt_out = part->kind == PART_SET && !control->is_repeated &&
                        words_count(control->name, WEIGHT_PLAIN) > 1 &&
                        accounts_for(words_of(pilot->arena, part->text), control->name);
    if (is_spelt_out || opens_own_form(pilot->sight, part, control) || opens_row_form(part, control))
        return true;
    bool is_named =
        part->kind != PART_ACT && words_count(control->name, WEIGHT_PLAIN) &&
        words_shared(control->name, part->words, WEIGHT_PLAIN) == words_count(control->name, WEIGHT_PLAIN) &&
        (!widget->group || part->kind == PART_FIND || part->kind == PART_OPEN);
    /* One of many like buttons must be in the row that the goal names. */
    bool is_in_row = !widget->group ||
                     words_shared(part->words, control->name, WEIGHT_PLAIN) > (size_t)opens_form ||
                     !words_count(part->words, WEIGHT_EXACT) || says(widget->hints, "\\btab\\b") ||
                     words_shared(part->words, control->context, WEIGHT_EXACT);
    return (shows || opens_form || is_named) && is_in_row;
}
