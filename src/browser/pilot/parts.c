#include "browser/pilot/parts.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/guards.h"

#include <strings.h>

struct next_move part_follow(struct pilot *pilot, const struct part *part, struct target target) {
    const struct widget *widget = &pilot->sight->page.widgets[target.widget];
    if (target.is_ambiguous)
        return move_stop(pilot, true, "more than one \"%.*s\" fits \"%.*s\"", STR_ARG(widget->name),
                         STR_ARG(part->text));
    if (widget->kind == WIDGET_BUTTON &&
        (widget->submits || (has_unsent_form(pilot) && says(widget->name, SETTLES))))
        return part_send_form(pilot, target.widget);
    /* A goal may be no more than a page's name. */
    bool is_name = widget->kind == WIDGET_LINK && !goal_knows_verb(part->verb) &&
                   !says(part->text, " (?:an?|my) ") &&
                   accounts_for(pilot->sight->controls[target.widget].name, part->words);
    bool acts = (part->kind == PART_ACT && !is_name) ||
                (widget_is_risky(widget) && (part->kind != PART_OPEN || widget->kind != WIDGET_LINK));
    if (widget->kind == WIDGET_BUTTON && widget->form == pilot->form)
        pilot->filled = NULL;
    pilot->owes_submit &= !target_follows_field(pilot->sight, target.widget);
    bool arrives = part->kind == PART_OPEN || widget->kind == WIDGET_LINK || widget->chosen;
    return move_expecting(pilot,
                          acts      ? EXPECT_EFFECT
                          : arrives ? EXPECT_ARRIVAL
                                    : EXPECT_CHANGE,
                          click(target.widget));
}

/* The page is the one meant if its subject says all of it. */
static bool has_arrived(struct pilot *pilot, const struct part *part) {
    const struct sight *sight = pilot->sight;
    struct words wanted = part->words;
    if (part->ordinal || !words_shared(wanted, sight->subject, WEIGHT_PLAIN) ||
        evidence_of_broken_page(sight).len || says(sight->page.url, "[?&](?:q|s|query|search)=") ||
        says(sight->page.title, "\\bsearch\\b"))
        return false;
    struct words fresh = words_joined(pilot->arena, wanted, (struct words){0});
    for (size_t i = 0; i < fresh.count; i++)
        fresh.at[i].passed = fresh.at[i].is_aside && pilot->progress.depth && fresh.at[i].passed;
    return accounts_for(sight->subject, fresh) && !names_another(sight->subject, fresh);
}

/* In "search for kites and open the guide", the guide is one of the results, unless the site has its own. */
static void take_query(const struct pilot *pilot, struct part *part) {
    const struct part *search = pilot->part ? part - 1 : NULL;
    if (!search || search->kind != PART_SEARCH || part->ordinal || words_count(part->words, WEIGHT_EXACT) ||
        pilot->progress.pressed || !says(part->text, "\\A\\w+ (?:to |up |on )?(?:the|its) (?:\\w+ )?\\w+\\z"))
        return;
    struct part result = *part;
    struct words query = words_of(pilot->arena, search->value);
    result.words = words_joined(pilot->arena, part->words, query);
    if (target_named(pilot->sight, &result, NULL).widget != NO_WIDGET)
        *part = result;
    else if (target_named(pilot->sight, part, NULL).widget == NO_WIDGET)
        part->words = query;
}

/* A link of the site's menu does not lead further into the thing whose name was followed here. */
static bool leaves_the_named(const struct pilot *pilot, const struct part *part, size_t link) {
    const struct control *control = &pilot->sight->controls[link];
    bool recurs =
        control->widget->kind == WIDGET_LINK && sight_has_link(pilot->progress.before, control->widget);
    bool is_menu = recurs || (control->widget->kind == WIDGET_LINK && control->widget->region != REGION_MAIN);
    for (size_t i = 0; is_menu && i < part->words.count; i++) {
        const struct word *word = &part->words.at[i];
        bool is_exact = word->weight == WEIGHT_EXACT;
        bool counts =
            recurs ? is_exact || (word->passed && word->weight == WEIGHT_PLAIN) : is_exact && word->passed;
        if (counts && !word->is_aside && !words_include(control->name, word) &&
            !words_include(control->hints, word))
            return true;
    }
    return false;
}

/* A site's name or logo most often leads home, so that link is known by its address. */
static size_t link_home(const struct sight *sight, const struct part *part) {
    bool asks =
        says(part->text,
             " to (?:the )?(?:(?:site|docs|documentation)(?:['’]+s)? )?(?:home|front|main|start) ?page\\z");
    for (size_t i = 0; asks && i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        struct str root = document_of(widget->address);
        if (widget->kind == WIDGET_LINK && says(root, "\\A\\w+://[^/]+/\\z") &&
            str_find(sight->page.url, root) == 0)
            return i;
    }
    return NO_WIDGET;
}

static struct next_move open_target(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    size_t home = link_home(sight, part);
    if (home != NO_WIDGET) {
        part->words.count = 0;
        return move_expecting(pilot, EXPECT_ARRIVAL, click(home));
    }
    take_query(pilot, part);
    struct target target = target_named(sight, part, pilot->before_search);
    if (target.widget != NO_WIDGET && leaves_the_named(pilot, part, target.widget))
        target.widget = NO_WIDGET;
    bool is_here = part->kind == PART_OPEN && has_arrived(pilot, part);
    if (is_here && (target.widget == NO_WIDGET || pilot->progress.depth))
        return move_done(pilot, "the page is \"%.*s\"", STR_ARG(sight->page.title));
    if (target.widget != NO_WIDGET)
        return part_follow(pilot, part, target);
    if (part->kind == PART_CLICK && has_unsent_form(pilot) &&
        says(part->text, "\\A\\w+ (?:the )?(?:search|submit|go)(?: button| icon)?\\z")) {
        size_t button = target_submitting(sight, pilot->form, part->words);
        if (button != NO_WIDGET)
            return part_send_form(pilot, button);
        *part = (struct part){PART_PRESS, part->text, .value = STR("Enter")};
        return part_advance(pilot, part);
    }
    if (part->kind == PART_OPEN && pilot->before_search && !words_count(part->words, WEIGHT_EXACT) &&
        says(part->text, "\\bthe (?:\\w+ing )?(?:article|result|page|product|item|match|entry)$")) {
        part->ordinal = 1;
        return part_advance(pilot, part);
    }
    /* "Show the bin day for Riverside" is a form's work, if its button says so. */
    struct filling filling = filling_for(sight, part);
    size_t button = filling.count ? target_submitting(sight, filling.form, part->words) : NO_WIDGET;
    if (part->kind == PART_OPEN && button != NO_WIDGET && !unaccounted_word(pilot, part, &filling) &&
        !widget_is_search_box(&sight->page.widgets[filling.bindings[0].widget]) &&
        says(sight->page.widgets[button].name,
             "\\A(?:show|view|see|display|get|go|look|check|find|apply|filter|update)\\b"))
        return part_fill(pilot, part, &filling);
    return explore(pilot, part);
}

static struct next_move search(struct pilot *pilot, struct part *part) {
    /* A search with several values is a form's. */
    struct part asked = {PART_ACT, part->text, STR("search"), .words = words_of(pilot->arena, part->text)};
    struct filling filling = filling_for(pilot->sight, &asked);
    if (filling.count > 1 && !pilot->sight->page.widgets[filling.bindings[0].widget].posts) {
        *part = asked;
        part->words.at[0].passed = true;
        return part_act(pilot, part);
    }
    struct next_move move = explore_search(pilot, part->value);
    if (move.action.operation == OP_PRESS)
        pilot->progress.expects = EXPECT_RESULTS;
    if (move.action.operation != OP_BLOCKED)
        return move;
    part->words = words_of(pilot->arena, STR("search"));
    return explore(pilot, part);
}

/* A list of common questions may have this very one. */
static size_t control_asking(const struct sight *sight, struct str question) {
    for (size_t i = 0; i < sight->count; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget_is_clickable(widget) && !widget->chosen && widget->name.len == question.len + 1 &&
            str_ends_with(widget->name, "?") &&
            strncasecmp(widget->name.ptr, question.ptr, question.len) == 0)
            return i;
    }
    return NO_WIDGET;
}

static struct next_move find(struct pilot *pilot, struct part *part) {
    const struct sight *sight = pilot->sight;
    if (!words_count(part->words, WEIGHT_PLAIN) && pilot->part)
        return move_done(pilot, "%s", or_else(pilot->evidence, "the page is shown"));
    /* "Return TS-303" asks for no fact, where a button does that. */
    struct part act = {PART_ACT, part->text, part->verb, .words = words_of(pilot->arena, part->text)};
    if (says(part->verb, "\\A(?:return|report|note)\\z") &&
        target_named(sight, &act, NULL).widget != NO_WIDGET) {
        *part = act;
        return part_act(pilot, part);
    }
    size_t question = control_asking(sight, part->text);
    if (question != NO_WIDGET && pilot_first_try(pilot, str_mix(OP_CLICK, part->text)))
        return move_expecting(pilot, EXPECT_ARRIVAL, click(question));
    size_t named = says(part->verb, "\\Aread") ? target_named(sight, part, NULL).widget : NO_WIDGET;
    if ((named != NO_WIDGET && sight->page.widgets[named].kind == WIDGET_LINK &&
         accounts_for(sight->controls[named].name, part->words)) ||
        says(part->text, "\\A(?:find|look \\w+|locate) (?:the|an?) (?:\\w+ "
                         ")?(?:article|page|post|documentation|docs|guide|section|link)\\b")) {
        part->kind = PART_OPEN;
        return part_advance(pilot, part);
    }
    struct filling filling = filling_for(sight, part);
    bool is_query = filling.count && !unaccounted_word(pilot, part, &filling) &&
                    !sight->page.widgets[filling.bindings[0].widget].posts;
    if (is_query && words_count(part->words, WEIGHT_EXACT) &&
        (filling.count > 1 || pilot->progress.has_filled))
        return part_fill(pilot, part, &filling);
    bool is_empty = evidence_of_broken_page(sight).len ||
                    (pilot->progress.has_searched && evidence_of_no_results(sight->page.text).len);
    struct str fact = is_empty ? STR("") : evidence_of_fact(sight, part);
    size_t listed = part->pages_on ? target_named(sight, part, NULL).widget : NO_WIDGET;
    if (!fact.len && listed != NO_WIDGET)
        fact = sight->page.widgets[listed].name;
    if (!fact.len)
        return is_query && words_count(part->words, WEIGHT_EXACT) ? part_fill(pilot, part, &filling)
                                                                  : explore(pilot, part);
    buf_add(&pilot->findings, fact);
    return move_done(pilot, "\"%.*s\" has the answer", STR_ARG(sight->page.title));
}

/* Whether this page has a control or a form for all of the part. */
static bool has_footing(const struct pilot *pilot, const struct part *part) {
    if (target_named(pilot->sight, part, pilot->before_search).widget != NO_WIDGET)
        return true;
    struct filling filling = part->kind >= PART_ACT ? filling_for(pilot->sight, part) : (struct filling){0};
    return filling.count && !unaccounted_word(pilot, part, &filling);
}

/* Whether the part has a button that says nothing which the part does not. */
static bool is_wholly_named(const struct pilot *pilot, const struct part *part) {
    struct target target = target_named(pilot->sight, part, pilot->before_search);
    return target.widget != NO_WIDGET && target.fit == 1 && !target.is_ambiguous &&
           pilot->sight->page.widgets[target.widget].kind == WIDGET_BUTTON;
}

/* Stays as it is if the page has nothing for it even so. */
static struct part loosened_to_fit(const struct pilot *pilot, const struct part *part) {
    struct part loose = part_loosened(pilot->sight, part);
    if (has_footing(pilot, &loose))
        return loose;
    part_drop_setting(pilot->sight, part, &loose);
    return is_wholly_named(pilot, &loose) ? loose : *part;
}

struct next_move part_advance(struct pilot *pilot, struct part *part) {
    static struct next_move (*const advances[PART_KIND_COUNT])(struct pilot *, struct part *) = {
        [PART_OPEN] = open_target,   [PART_CLICK] = open_target,   [PART_ACT] = part_act,
        [PART_SET] = part_act,       [PART_SUBMIT] = part_submit,  [PART_SEARCH] = search,
        [PART_FIND] = find,          [PART_PAGE] = part_turn_page, [PART_DIALOG] = part_answer_dialog,
        [PART_WAIT] = part_await,    [PART_BACK] = part_go_back,   [PART_PRESS] = part_press,
        [PART_SCROLL] = part_scroll,
    };
    /* A form left behind would be lost, so it is sent first, as a part of its own. */
    bool leaves = part->kind == PART_OPEN || part->kind == PART_FIND || part->kind == PART_PAGE ||
                  part->kind == PART_BACK;
    if (leaves && has_unsent_form(pilot)) {
        struct next_move move = part_settle(pilot);
        pilot->progress.is_settling = move.action.operation == OP_CLICK;
        if (move.action.operation != OP_DONE)
            return move;
    }
    if (part->kind <= PART_SET && !has_footing(pilot, part))
        *part = loosened_to_fit(pilot, part);
    return advances[part->kind](pilot, part);
}
