#include "browser/pilot/pilot.h"

#include "browser/pilot/evidence.h"
#include "browser/pilot/guards.h"
#include "browser/pilot/target.h"
#include "judge/embedding.h"

enum { MOST_WAITS = 6, MOST_STRAYS = 6, MOST_EMBEDDED = 40, LONG_PAGE = 20000, MANY_LINKS = 30 };

static uint64_t key_of(const struct widget *widget) {
    bool goes_somewhere =
        widget->kind == WIDGET_LINK && widget->address.len && !says(widget->address, "#[/!]|#\\z");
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

/* "Freeze my membership for 2 months": the button is all of the start, so the rest is for what it opens. */
static bool opens_own_form(const struct sight *sight, const struct part *part,
                           const struct control *control) {
    if (part->kind != PART_ACT || control->widget->form || !words_include(control->name, part->words.at))
        return false;
    struct part head = part_loosened(sight, part);
    for (head.words.count = 1; head.words.count + 1 < part->words.count; head.words.count++) {
        const struct word *word = &part->words.at[head.words.count];
        if (!word->literal.len && (word_among(word, "with as saying called named titled because") ||
                                   (word_among(word, "for") && word_is_number(word + 1))))
            return accounts_for(head.words, control->name) &&
                   target_named(sight, &head, NULL).widget == (size_t)(control - sight->controls);
    }
    return false;
}

/* Looking around must change nothing, so a button is a lead only if it says that it shows something, or the
 * goal names it. */
static bool is_lead(const struct pilot *pilot, const struct part *part, const struct control *control) {
    const struct widget *widget = control->widget;
    if (widget->opens_form && part->kind == PART_ACT && !widget->disabled &&
        words_shared(control->name, part->words, WEIGHT_PLAIN))
        return !map_get(&pilot->progress.tried, key_of(widget));
    if (!widget_is_clickable(widget) || widget->disabled || widget->submits || widget_is_risky(widget) ||
        map_get(&pilot->progress.tried, key_of(widget)) ||
        says(widget->name, "(?:sign|log) ?(?:out|off)|unsubscribe|\\A\\W*add\\W*\\z|\\A(?:add "
                           "to|approve|reject|cancel|reset)\\b") ||
        (says(widget->name, "\\Aarchive\\b") && widget->region != REGION_NAVIGATION) ||
        is_near_miss(control->name, part->words) || names_another(control->name, part->words))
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
    if (opens_own_form(pilot->sight, part, control) || opens_row_form(part, control))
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

static double nearness(const struct control *control, const struct word *word) {
    if (words_include(control->name, word))
        return 1;
    if (word->weight == WEIGHT_SOFT)
        return 0;
    return words_include(control->hints, word) ? 0.6 : words_include(control->context, word) ? 0.4 : 0;
}

static double promise_of(const struct pilot *pilot, const struct part *part, const struct control *control) {
    double promise = 0;
    for (size_t i = 0; i < part->words.count; i++) {
        const struct word *word = &part->words.at[i];
        if (word->met || word->weight == WEIGHT_MINOR || word->passed)
            continue;
        double worth = word->weight == WEIGHT_SOFT ? 0.3 : word->weight == WEIGHT_EXACT ? 1.3 : 1;
        /* What the whole site is about leads nowhere in particular. */
        worth *= words_include(pilot->sight->subject, word) ? 0.2 : 1;
        promise += worth * nearness(control, word);
    }
    if (promise > 0 && part->kind == PART_ACT &&
        says(control->widget->name, "\\A\\W*(?:create|new|add)\\b") &&
        says(part->text, "\\A\\w+ (?:up )?(?:an?|new) "))
        promise += 1;
    size_t length = words_count(control->name, WEIGHT_SOFT);
    return promise *
           (1 +
            (length ? (double)words_shared(control->name, part->words, WEIGHT_SOFT) / (double)length : 0));
}

static size_t lead_by_words(const struct pilot *pilot, const struct part *part, double *best) {
    size_t found = NO_WIDGET;
    *best = 0.25;
    for (size_t i = 0; i < pilot->sight->count; i++) {
        double promise = promise_of(pilot, part, &pilot->sight->controls[i]);
        if (promise > *best && is_lead(pilot, part, &pilot->sight->controls[i])) {
            *best = promise;
            found = i;
        }
    }
    return found;
}

static size_t lead_by_meaning(struct pilot *pilot, const struct part *part, double *best, double *second) {
    struct judge *judge = pilot->panel ? &pilot->panel->core->judge : NULL;
    struct embedding wanted;
    struct embedding offered;
    size_t found = NO_WIDGET;
    *best = *second = -1;
    if (!judge || !embedding_of(judge, part->text, &wanted))
        return found;
    for (size_t i = 0, left = MOST_EMBEDDED; i < pilot->sight->count && left; i++) {
        const struct control *control = &pilot->sight->controls[i];
        if (!control->name.count || !is_lead(pilot, part, control) ||
            !embedding_of(judge, control->widget->name, &offered))
            continue;
        left--;
        double likeness = embedding_likeness(&wanted, &offered) -
                          (says(control->widget->name, "\\A\\W*(?:home|back|skip|prev)") ? 0.2 : 0);
        double lesser = likeness < *best ? likeness : *best;
        *second = lesser > *second ? lesser : *second;
        if (likeness > *best) {
            *best = likeness;
            found = i;
        }
    }
    return found;
}

/* What a control on the way was named counts only further along the same way. */
static void leave_trail(struct part *part) {
    for (size_t i = 0; i < part->words.count; i++)
        part->words.at[i].passed = false;
}

static struct next_move follow(struct pilot *pilot, struct part *part, size_t lead, double confidence) {
    const struct control *control = &pilot->sight->controls[lead];
    if (control->widget->kind == WIDGET_LINK && control->widget->region != REGION_MAIN)
        leave_trail(part);
    pilot_first_try(pilot, key_of(control->widget));
    bool is_named =
        words_shared(control->name, part->words, WEIGHT_PLAIN) == words_count(control->name, WEIGHT_PLAIN);
    bool in_row = control->widget->kind == WIDGET_BUTTON && control->widget->group;
    for (size_t i = 0; i < part->words.count && is_named + in_row; i++) {
        struct word *word = &part->words.at[i];
        word->passed |=
            words_include(control->name, word) || (in_row && words_include(control->context, word));
    }
    pilot->progress.depth += control->widget->kind == WIDGET_LINK;
    struct next_move move = move_expecting(pilot, EXPECT_LEAD, (struct action){OP_CLICK, .widget = lead});
    move.confidence = confidence;
    return move;
}

static struct next_move go_back(struct pilot *pilot, struct part *part) {
    pilot->progress.depth -= pilot->progress.depth > 0;
    leave_trail(part);
    return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_BACK, .widget = NO_WIDGET});
}

struct next_move explore_search(struct pilot *pilot, struct str query) {
    const struct sight *sight = pilot->sight;
    size_t box = NO_WIDGET;
    for (size_t i = sight->count; i-- > 0;) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget_is_search_box(widget) && !widget->disabled &&
            (box == NO_WIDGET || widget->region == REGION_MAIN ||
             sight->page.widgets[box].region != REGION_MAIN))
            box = i;
    }
    for (size_t i = 0;
         i < sight->count && box == NO_WIDGET && pilot->goal.parts[pilot->part].kind == PART_SEARCH; i++) {
        const struct widget *widget = &sight->page.widgets[i];
        if (widget->kind == WIDGET_FIELD && !widget->posts &&
            !says(widget->hints, "e-?mail|textarea|name|number|date|\\btel\\b"))
            box = i;
    }
    if (box == NO_WIDGET)
        return move_stop(pilot, true, "the page has no search box");
    if (pilot_first_try(pilot, str_mix(OP_TYPE, query))) {
        pilot->before_search = sight;
        return move_of(OP_TYPE, box, query);
    }
    pilot->progress.has_searched = true;
    struct next_move move = move_expecting(pilot, EXPECT_LEAD, (struct action){OP_PRESS, box, STR("Enter")});
    pilot->progress.before = pilot->before_search;
    return move;
}

/* The part's names, or else all that it wants. */
static struct str query_for(struct pilot *pilot, const struct part *part) {
    enum weight least = words_count(part->words, WEIGHT_EXACT) ? WEIGHT_EXACT : WEIGHT_PLAIN;
    struct buf query = {0};
    for (size_t i = part->kind == PART_ACT; i < part->words.count; i++) {
        if (part->words.at[i].weight >= least)
            buf_printf(&query, "%s%.*s", query.len ? " " : "", STR_ARG(part->words.at[i].text));
    }
    return buf_finish_str(&query, pilot->arena);
}

static bool has_grown(const struct pilot *pilot) {
    return !pilot->progress.before || pilot->progress.before->print != pilot->sight->print;
}

/* A page with next to nothing on it may have its form still to come. */
static bool awaits_form(struct pilot *pilot, const struct part *part, size_t lead) {
    enum { BARE_PAGE = 120 };
    const struct sight *sight = pilot->sight;
    for (size_t i = 0; i < sight->count; i++) {
        if (sight->page.widgets[i].kind != WIDGET_LINK)
            return false;
    }
    return (part->kind == PART_SET || part->kind == PART_ACT) && sight->page.text.len < BARE_PAGE &&
           lead == NO_WIDGET && !pilot->progress.strays && !pilot->progress.waits++;
}

static bool may_grow(const struct pilot *pilot, const struct part *part) {
    return part->pages_on || says(pilot->goal.text, "\\bscroll") ||
           says(pilot->sight->page.text, "scroll (?:down )?(?:for|to (?:load|see))");
}

static bool is_paged(const struct sight *sight, const struct part *part, size_t next) {
    return next != NO_WIDGET && sight->page.text.len < LONG_PAGE &&
           (part->pages_on || sight_named(sight, "\\Anext\\z") != next || sight->count < MANY_LINKS);
}

static bool is_worth_searching(const struct pilot *pilot, const struct part *part, struct str query) {
    const struct progress *progress = &pilot->progress;
    return !progress->has_searched && query.len && !pilot->before_search &&
           (part->kind == PART_OPEN || part->kind == PART_FIND) &&
           (words_count(part->words, WEIGHT_EXACT) || pilot->sight->count > MANY_LINKS ||
            progress->strays > 1);
}

static struct next_move guess(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *sight = pilot->sight;
    /* With an outside judge to ask, guessing would only spend the steps. */
    bool may_guess = !(pilot->panel && pilot->panel->settings.service) && progress->strays < MOST_STRAYS &&
                     part->kind != PART_CLICK;
    double second = 0;
    double promise = 0;
    size_t lead = may_guess || (part->kind == PART_CLICK && !progress->strays)
                      ? lead_by_meaning(pilot, part, &promise, &second)
                      : NO_WIDGET;
    bool had_better =
        progress->strays && progress->depth && sight->page.can_go_back && promise < progress->passed_over;
    progress->passed_over = had_better ? -1 : second;
    if (lead != NO_WIDGET && !had_better &&
        (part->kind != PART_CLICK || sight->page.widgets[lead].kind == WIDGET_BUTTON)) {
        progress->strays++;
        return follow(pilot, part, lead, promise > 0 ? promise : 0);
    }
    bool is_on_results = progress->has_searched &&
                         !str_equal(sight->page.url, pilot->before_search->page.url) &&
                         pilot_first_try(pilot, OP_BACK);
    if (may_guess && (progress->depth || is_on_results) && sight->page.can_go_back)
        return go_back(pilot, part);
    if (!progress->waits++ && !progress->depth)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    return move_stop(pilot, true, "found nothing that fits \"%.*s\"", STR_ARG(part->text));
}

struct next_move explore(struct pilot *pilot, struct part *part) {
    struct progress *progress = &pilot->progress;
    const struct sight *sight = pilot->sight;
    pilot_first_try(pilot, str_hash(document_of(sight->page.url)));
    if (progress->referred)
        return move_stop(pilot, true, "found nothing that fits \"%.*s\"", STR_ARG(part->text));
    if (evidence_of_waiting(sight) && progress->waits++ < MOST_WAITS)
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    if (part->ordinal && part->kind != PART_PAGE && (pilot->before_search || progress->depth))
        return move_stop(pilot, true, "the page lists nothing that fits \"%.*s\"", STR_ARG(part->text));
    if (progress->depth && evidence_of_broken_page(sight).len && sight->page.can_go_back)
        return go_back(pilot, part);
    struct str query = query_for(pilot, part);
    if (!progress->has_searched && map_get(&progress->tried, str_mix(OP_TYPE, query)))
        return explore_search(pilot, query);

    double promise = 0;
    size_t lead = lead_by_words(pilot, part, &promise);
    if (awaits_form(pilot, part, lead))
        return move_of(OP_WAIT, NO_WIDGET, STR(""));
    size_t next = sight_named(sight, NEXT_PAGE);
    bool is_strong = lead != NO_WIDGET && !part->pages_on &&
                     words_shared(sight->controls[lead].name, part->words, WEIGHT_PLAIN) ==
                         words_count(sight->controls[lead].name, WEIGHT_PLAIN) &&
                     promise >= 2;
    if (is_paged(sight, part, next) && !is_strong && pilot_first_try(pilot, sight->print + OP_CLICK + 2))
        return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_CLICK, .widget = next});
    if (may_grow(pilot, part) && !is_strong && sight->page.can_scroll &&
        (has_grown(pilot) || progress->pages++ < 3))
        return move_expecting(pilot, EXPECT_LEAD, (struct action){OP_SCROLL, .widget = NO_WIDGET});
    if (lead != NO_WIDGET && (promise >= 0.5 || !progress->depth))
        return follow(pilot, part, lead, promise / (promise + 1));

    /* With no link left to say more, a page that itself speaks of the whole topic is the one. */
    if (part->kind == PART_OPEN && progress->depth && !progress->has_searched &&
        !words_count(part->words, WEIGHT_EXACT) && words_shared(part->words, sight->headings, WEIGHT_PLAIN) &&
        evidence_of_fact(sight, part).len)
        return move_done(pilot, "\"%.*s\" speaks of it", STR_ARG(sight->page.title));

    if (is_worth_searching(pilot, part, query)) {
        struct next_move move = explore_search(pilot, query);
        if (move.action.operation != OP_BLOCKED) {
            leave_trail(part);
            return move;
        }
    }
    return guess(pilot, part);
}
