#include "browser/pilot/target.h"

#include "base/buf.h"

#include <math.h>

/* "FAQ" for "frequently asked questions". */
static bool abbreviates(struct words name, struct words words) {
    for (size_t n = 0; n < name.count; n++) {
        struct str letters = name.at[n].text;
        letters.len -= str_ends_with(letters, "s");
        size_t at = 0;
        for (size_t i = 0; i < words.count && at <= letters.len; i++) {
            if (word_is_wanted(&words.at[i]))
                at = at < letters.len && (words.at[i].text.ptr[0] & ~' ') == letters.ptr[at] ? at + 1
                                                                                             : SIZE_MAX;
        }
        if (at == letters.len && at > 2)
            return true;
    }
    return false;
}

/* The page's subject narrows a link down, but cannot be all that is asked for: the link leaves it. */
static bool leaves_subject(const struct sight *sight, const struct control *control, struct words wanted) {
    return control->widget->kind == WIDGET_LINK && words_count(wanted, WEIGHT_PLAIN) &&
           !words_shared(wanted, words_joined(sight->arena, control->name, control->context), WEIGHT_PLAIN);
}

/* In "under Guides, open Setup", the link "Guides" is only the place, though "Setup" is listed below it. */
static bool names_only_the_place(struct words name, struct words wanted) {
    bool asks_for_more = false;
    for (size_t i = 0; i < wanted.count; i++) {
        const struct word *word = &wanted.at[i];
        if (!word->is_aside && word->weight > WEIGHT_MINOR && words_include(name, word))
            return false;
        asks_for_more |= !word->is_aside && word_is_wanted(word);
    }
    return asks_for_more;
}

/* "Red jug" under the heading "Mugs" is not the red mug, which has a row of its own. */
static bool is_other_row(const struct sight *sight, const struct control *control, struct words wanted) {
    struct words row = words_joined(sight->arena, control->name, control->context);
    for (size_t i = 1; i < wanted.count; i++) {
        const struct word *word = &wanted.at[i];
        if (word_is_wanted(word - 1) && word->weight > WEIGHT_MINOR &&
            !words_include(control->name, word - 1) && words_include(row, word - 1) &&
            !words_include(row, word) && words_have_pair(sight_words(sight), word - 1, word))
            return true;
    }
    return false;
}

static double prominence_of(const struct widget *widget) {
    return (widget->covered || widget->disabled ? 0 : 0.05) + (widget->region == REGION_DIALOG ? 0.05 : 0);
}

/* "View", or a row's serial number, which says no more. */
static bool has_generic_name(const struct part *part, const struct widget *widget) {
    static const char generic[] =
        "\\A\\W*(?:view|open|details|read|(?:click )?here|more details|(?:read|learn|see|view|show) "
        "(?:more|details|\\w+)|more(?: info\\w*)?|select|choose)\\W*\\z";
    return (part->kind != PART_ACT && part->kind != PART_CLICK && says(widget->name, generic)) ||
           (part->kind == PART_OPEN && widget->kind == WIDGET_LINK && widget->group &&
            says(widget->name, "\\A(?:[a-z]{1,5}-|#)\\d+\\z"));
}

/* The control has all the words, and yet is for something else. */
static bool is_lookalike(const struct sight *sight, const struct part *part, const struct control *control,
                         struct words name) {
    struct words wanted = part->words;
    bool is_link = control->widget->kind == WIDGET_LINK;
    bool stands_alone = is_link && !has_generic_name(part, control->widget);
    struct words own = stands_alone ? name : words_joined(sight->arena, name, control->context);
    bool undoes_unasked =
        !is_link && name.count &&
        word_among(
            name.at,
            "cancel delete remove reject decline archive suspend withdraw stop clear reset unsubscribe") &&
        !says(part->verb, "un\\w|dis|off|stop|reject|decline") &&
        !words_include(words_of(sight->arena, part->text), name.at) && !words_include(wanted, name.at);
    return undoes_unasked || (stands_alone && names_only_the_place(name, wanted)) ||
           (!is_link && is_other_row(sight, control, wanted)) || names_another(own, wanted) ||
           has_exact_rival(sight, control, wanted) ||
           (part->kind == PART_ACT && is_in_credit(sight, control, wanted));
}

/* What a page says just above a button that is in no row is what the button is about. */
static struct words line_above(const struct sight *sight, const struct widget *button) {
    enum { CHARACTERS = 120 };
    struct str above = {0};
    for (struct str rest = sight->page.text; rest.len;) {
        struct str line = str_trim(str_cut(&rest, '\n'));
        if (str_equal(line, button->name))
            return words_of(sight->arena, str_head(above, CHARACTERS));
        above = line;
    }
    return (struct words){0};
}

/* What a button leaves unsaid, as its page makes it plain. */
static struct words implied_by(const struct sight *sight, const struct control *control) {
    const struct widget *button = control->widget;
    if (says(button->name, "\\Aadd\\z") &&
        sight_named(sight, "\\A\\W*(?:my |your )?(?:cart|basket|bag)\\b") != NO_WIDGET)
        return words_of(sight->arena, STR("cart"));
    return control->is_repeated || str_contains(button->context, " | ") || button->form
               ? (struct words){0}
               : line_above(sight, button);
}

/* All that may account for the part's words, if this control is chosen. */
static struct words words_around(const struct sight *sight, const struct part *part,
                                 const struct control *control, struct words name, bool is_said_in_full) {
    bool is_link = control->widget->kind == WIDGET_LINK;
    struct words around = words_joined(sight->arena, name, sight->subject);
    if (part->kind == PART_ACT)
        around = words_joined(sight->arena, around, (struct words){part->words.at, 1});
    if (part->kind == PART_ACT && !is_link && is_said_in_full)
        around = words_joined(sight->arena, around, implied_by(sight, control));
    /* A link that says something else is not made right by its neighbours. */
    if (is_said_in_full || !is_link)
        around =
            words_joined(sight->arena, around, words_joined(sight->arena, control->context, control->hints));
    return around;
}

/* Some verbs leave the act to a later word: "put it on hold", "run a sync". */
static bool does_verb(const struct widget *widget, struct words label, struct words words) {
    const struct word *verb = words.at;
    return verb->met || words_include(label, verb) ||
           word_among(verb, "mark answer make give leave put place do get") ||
           (word_among(verb, "run start perform") && widget->kind != WIDGET_LINK &&
            accounts_for(words, label));
}

/* What decides between controls that fit as well as each other. */
static double preference_for(const struct sight *sight, const struct part *part,
                             const struct control *control, struct words name) {
    const struct widget *widget = control->widget;
    struct words wanted = part->words;
    bool is_link = widget->kind == WIDGET_LINK;
    double score = 0.01 * (double)words_spelt_alike(wanted, name);
    score += begins_with_name(control->context, wanted) ? 0.02 : 0;
    score += !is_link && widget->group && words_share(sight_row_name(sight, widget), wanted, WEIGHT_SOFT) == 1
                 ? 0.02
                 : 0;
    score -= is_link && str_equal(widget->address, sight->page.url) ? 0.25 : 0;
    score += is_link == (part->kind == PART_OPEN) ? 0.1 : 0;
    return score + prominence_of(widget);
}

/* Above 0 only if the control, with what is around it, accounts for all of the part. */
static double score_of(const struct sight *sight, const struct part *part, const struct control *control) {
    const struct widget *widget = control->widget;
    struct words wanted = part->words;
    bool is_link = widget->kind == WIDGET_LINK;
    bool is_generic = has_generic_name(part, widget);
    struct words name = control->name.count || is_link ? control->name : control->hints;
    if (part->kind == PART_OPEN && abbreviates(name, wanted))
        return 1;
    if ((!is_generic &&
         !words_shared(wanted, name, words_count(name, WEIGHT_SOFT) ? WEIGHT_SOFT : WEIGHT_MINOR)) ||
        is_near_miss(name, wanted))
        return 0;
    if (part->kind == PART_ACT && !does_verb(control->widget, name, wanted))
        return 0;
    double fit =
        is_generic ? 1
                   : words_share(name, wanted, words_count(name, WEIGHT_PLAIN) ? WEIGHT_PLAIN : WEIGHT_MINOR);
    struct words around = words_around(sight, part, control, name, fit == 1);
    bool says_enough = is_generic ? words_shared(wanted, control->context, WEIGHT_PLAIN) : fit > 0;
    if (!says_enough || leaves_subject(sight, control, wanted) || !accounts_for(around, wanted) ||
        is_lookalike(sight, part, control, name))
        return 0;
    double score = 2 * words_share(wanted, name, WEIGHT_PLAIN) + 2 * fit +
                   0.3 * words_share(wanted, name, WEIGHT_SOFT) +
                   0.2 * words_share(name, wanted, WEIGHT_MINOR);
    if (words_shared(wanted, name, WEIGHT_PLAIN) < words_count(wanted, WEIGHT_PLAIN))
        score += words_share(wanted, control->context, WEIGHT_PLAIN);
    else if (fit == 1 && !is_generic)
        score += 1;
    score += is_generic || !is_link ? 0.1 * words_share(wanted, control->context, WEIGHT_SOFT) : 0;
    return score + preference_for(sight, part, control, name);
}

static bool is_item(const struct sight *sight, const struct part *part, const struct control *control,
                    const struct sight *earlier) {
    const struct widget *widget = control->widget;
    if (!widget_is_clickable(widget) || widget->region != REGION_MAIN || says(widget->name, NEXT_PAGE) ||
        says(widget->name, "\\A\\W*(?:\\d*|prev\\w*|back\\b.*|home)\\W*\\z"))
        return false;
    if (part->kind != PART_OPEN && score_of(sight, part, control) > 0)
        return true;
    if (part->kind == PART_ACT || widget->kind != WIDGET_LINK ||
        (!widget->group && sight_has_link(earlier, widget)))
        return false;
    return earlier || accounts_for(words_joined(sight->arena,
                                                words_joined(sight->arena, control->name, control->context),
                                                sight->headings),
                                   part->words);
}

/* The list is the largest group of like items; of equals, that with the longest names, as those are its
 * titles. */
static size_t nth_item(const struct sight *sight, const struct part *part, const struct sight *earlier) {
    struct buf items = {0};
    int most = 0;
    for (size_t i = 0; i < sight->count; i++) {
        if (is_item(sight, part, &sight->controls[i], earlier)) {
            BUF_PUSH(&items, size_t, i);
            most = sight->page.widgets[i].group > most ? sight->page.widgets[i].group : most;
        }
    }
    size_t count = BUF_COUNT(&items, size_t);
    size_t *item = buf_finish_items(&items, sight->arena);
    size_t *bulk = ARENA_NEW(sight->arena, size_t, (size_t)most + 1);
    int list = 0;
    for (size_t i = 0; i < count; i++) {
        const struct widget *widget = &sight->page.widgets[item[i]];
        bulk[widget->group] += widget->group ? 20 + str_head(widget->name, 40).len : 0;
        list = bulk[widget->group] > bulk[list] ? widget->group : list;
    }
    size_t found = NO_WIDGET;
    int seen = 0;
    for (size_t i = 0; i < count; i++) {
        if (sight->page.widgets[item[i]].group == list &&
            (++seen == part->ordinal || part->ordinal == ORDINAL_LAST))
            found = item[i];
    }
    return found;
}

/* Of two buttons with the same name and surroundings, either will do only if the name says it all. */
static bool needs_its_row(const struct sight *sight, const struct part *part, const struct control *control) {
    struct words said = words_joined(sight->arena, control->name, sight->subject);
    size_t verb = part->kind == PART_ACT;
    return !accounts_for(said, (struct words){part->words.at + verb, part->words.count - verb});
}

struct target target_named(const struct sight *sight, const struct part *part, const struct sight *earlier) {
    if (part->ordinal)
        return (struct target){nth_item(sight, part, earlier), .fit = 1};
    struct target target = {.widget = NO_WIDGET};
    double best = 0;
    for (size_t i = 0; i < sight->count; i++) {
        const struct control *control = &sight->controls[i];
        double score = widget_is_clickable(control->widget) ? score_of(sight, part, control) : 0;
        if (score > best + 1e-6) {
            best = score;
            target = (struct target){i, .fit = words_share(control->name, part->words, WEIGHT_PLAIN)};
        } else if (score > 0 && fabs(score - best) <= 1e-6) {
            const struct widget *first = &sight->page.widgets[target.widget];
            bool is_link = first->kind == WIDGET_LINK;
            target.is_ambiguous |=
                is_link ? !str_equal(document_of(first->address), document_of(control->widget->address)) &&
                              first->group && first->group == control->widget->group
                        : !str_equal(first->context, control->widget->context) ||
                              needs_its_row(sight, part, control);
        }
    }
    return target;
}
